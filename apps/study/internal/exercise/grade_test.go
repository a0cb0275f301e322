package exercise_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
)

func item(kind exercise.Kind, key exercise.Key, options ...string) exercise.Item {
	return exercise.Item{Exercise: exercise.Exercise{Kind: kind, Options: options}, Key: key}
}

func TestGradingForgivesFormButNotContent(t *testing.T) {
	for _, test := range []struct {
		item                 exercise.Item
		right, wrong, unsure []string
	}{
		{item: item(exercise.Cloze, exercise.Key{Answer: "createStep()"}),
			right: []string{"CREATESTEP", " create step. ", "ｃｒｅａｔｅＳｔｅｐ（）", "`createStep`", "**createStep**", "答案是 createStep。"}, wrong: []string{"create", "not createStep", "?"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "切片", Accept: []string{"slice"}}),
			right: []string{"切　片", "“切片”", "a Slice", "切片（slice）", "切片，切片"}, wrong: []string{"数组", "切片，数组"}},
		{item: exercise.Card("c", "How hot is basalt lava?", "1,200 °C"),
			right: []string{"1200 degrees Celsius", "1200℃", "1200摄氏度", "It is 1200 deg C."}, wrong: []string{"1200 °F", "1,200 kelvin", "1300 °C"}, unsure: []string{"2192 degrees Fahrenheit"}},
		{item: exercise.Card("c", "张骞第一次出使西域是哪一年？", "公元前138年"),
			right: []string{"138 BC", "公元前 138", "138 B.C.E."}, wrong: []string{"公元138年", "AD 138", "138 CE"}, unsure: []string{"138年"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "35 km"}), right: []string{"35 kilometres", "35公里"}, wrong: []string{"35 m", "35 miles"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "C++"}), right: []string{"c ++"}, wrong: []string{"C", "C#"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "-1.5"}), right: []string{"－１．５"}, wrong: []string{"1.5", "-15"}},
		{item: item(exercise.Choice, exercise.Key{Answer: "tool"}, "agent", "tool", "step"),
			right: []string{"b", "（Ｂ）", "2", "Tool", "tools", "B. tool", "我选B", "The answer is B"}, wrong: []string{"A", "AB", "A. tool", "D"}},
		{item: item(exercise.Choice, exercise.Key{Answer: "1"}, "2", "3", "1"), right: []string{"1", "C"}, wrong: []string{"3", "A"}},
		{item: item(exercise.Ordering, exercise.Key{Answer: "B → A → C"}, "Mix it.", "Weigh it.", "Bake it."),
			right: []string{"BAC", "2,1,3", "2-1-3", "2.1.3", "b -> a -> c", "Ｂ、Ａ、Ｃ", "顺序是 BAC", "B, then A and C", "weigh it, mix it, bake it"}, wrong: []string{"ABC", "BA", "BACC", "mix it weigh it bake it"}},
		{item: item(exercise.Short, exercise.Key{Answer: "Osmosis is the movement of water across a membrane.", Terms: []string{"movement", "water", "membrane"}}),
			right: []string{"MOVEMENT of water across membranes"}, wrong: []string{"no idea", "a fruit"},
			unsure: []string{"something about water", "WATER passing through membranes", "water does not cross a membrane", "水分子穿过半透膜的扩散", "the solvent diffuses towards the stronger solution"}},
		{item: item(exercise.Short, exercise.Key{Answer: "工作流是由代码规定先后顺序的步骤。", Terms: []string{"代码规定先后顺序", "步骤"}}),
			right: []string{"由代码规定先后顺序的步骤"}, wrong: []string{"不知道"}, unsure: []string{"很多步骤", "一些步骤，先后顺序由代码决定"}},
		{item: item(exercise.Short, exercise.Key{Answer: "The movement of particles from high to low concentration.", Terms: []string{"movement", "particles", "concentration"}}),
			right:  []string{"movement from high to low concentration"},
			wrong:  []string{"movement of particles from low to high concentration", "particles move from lower to higher concentration", "not the movement of particles from high to low concentration"},
			unsure: []string{"movement of particles to low from high concentration", "movement of particles to high concentration"}},
		{item: item(exercise.Short, exercise.Key{Answer: "通货膨胀是指一般物价水平持续上涨的现象。", Terms: []string{"一般物价水平持续上涨", "现象"}}),
			wrong: []string{"物价持续下降", "一般物价水平持续下降的现象"}, unsure: []string{"一般物价水平持续不变的现象", "东西越来越贵"}},
		{item: item(exercise.Short, exercise.Key{Answer: "A predator kills prey for food.", Terms: []string{"kills", "prey", "food"}}),
			unsure: []string{"prey kills a predator for food", "a predator spares prey for food"}},
		{item: item(exercise.Short, exercise.Key{Answer: "血浆、组织液、淋巴液", Terms: []string{"血浆", "组织液"}}), right: []string{"淋巴液，血浆，组织液"}, unsure: []string{"血浆、组织液"}},
		{item: exercise.Card("c", "How does silica affect viscosity?", "More silica increases viscosity."),
			wrong:  []string{"More silica decreases viscosity", "Less silica increases viscosity", "More silica does not increase viscosity"},
			unsure: []string{"Less silica decreases viscosity", "less silica is runnier", "Less silica does not increase viscosity"}},
		{item: exercise.Card("c", "At what temperature does basalt erupt?", "About 1,200 degrees Celsius."),
			wrong: []string{"1,500", "About 1,500 degrees Celsius"}, unsure: []string{"1200", "about 2,200 degrees Fahrenheit"}},
		{item: exercise.Card("c", "Why is glass not a mineral?", "Its atoms are not ordered."),
			wrong: []string{"Its atoms are ordered"}, unsure: []string{"its atoms are disordered", "No, its atoms are not ordered"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "complements"}), wrong: []string{"substitutes", "competitors"}, unsure: []string{"complementary goods"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "marginal cost"}), wrong: []string{"marginal revenue"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "1936"}), right: []string{"1936年", "公元1936年", "in 1936", "１９３６ 年"}, wrong: []string{"1937年", "19366", "公元前1936年"}},
		{item: item(exercise.Cloze, exercise.Key{Answer: "microeconomics"}), wrong: []string{"macroeconomics"}, unsure: []string{"microeconmics"}},
		{item: exercise.Item{Exercise: exercise.Exercise{Kind: exercise.Cloze, Question: "____、____是第一道防线，____细胞分泌抗体。"}, Key: exercise.Key{Answer: "皮肤；黏膜；浆", Blanks: []string{"皮肤", "黏膜", "浆"}}},
			right: []string{"皮肤 黏膜 浆", "黏膜、皮肤，浆细胞"}, wrong: []string{"浆、黏膜、皮肤", "皮肤、皮肤、浆", "皮肤"}},
	} {
		for want, answers := range map[exercise.Verdict][]string{exercise.Right: test.right, exercise.Wrong: test.wrong, exercise.Unsure: test.unsure} {
			for _, answer := range answers {
				if got := test.item.Grade(answer); got.Verdict != want {
					t.Errorf("%q for %q: got %v, want %s", answer, test.item.Key.Answer, got, want)
				}
			}
		}
	}
}

func TestModelWrittenExercisesAreChecked(t *testing.T) {
	const quote = "Water crosses the membrane by osmosis. Weigh, mix and bake."
	passages := []kaopu.Passage{{ID: "p", Source: "cells.md", Text: "Cells drink. " + quote}}
	steps := []string{"Weigh.", "Mix.", "Bake."}
	sound := []exercise.Written{
		{Kind: exercise.Cloze, Question: "Water crosses by ______.", Answer: "osmosis"},
		{Kind: exercise.Choice, Question: "How does water cross?", Options: []string{"osmosis", "pumping", "boiling"}, Answer: "Osmosis"},
		{Kind: exercise.Ordering, Question: "Order these.", Options: steps},
		{Kind: exercise.Short, Question: "What is osmosis?", Answer: "Water crossing a membrane.", Terms: []string{"water", "membrane"}},
	}
	for i := range sound {
		sound[i].Passage, sound[i].Quote = "p", quote
	}
	items, problems := exercise.Check(append(sound, sound[0]), passages, exercise.Medium)
	if len(items) != 4 || len(problems) != 1 {
		t.Fatalf("got %d exercises and %v", len(items), problems)
	}
	if order := items[2]; slices.Equal(order.Exercise.Options, steps) || order.Grade(strings.Join(steps, " ")).Verdict != exercise.Right {
		t.Errorf("the steps are not scrambled soundly: %+v", order)
	}
	for want, spoil := range map[string]func(*exercise.Written){
		"passage":     func(w *exercise.Written) { w.Passage = "other" },
		"quote":       func(w *exercise.Written) { w.Quote = "Water is pumped across." },
		"kind":        func(w *exercise.Written) { w.Kind = "essay" },
		"away":        func(w *exercise.Written) { w.Question = "Is it OSMOSIS?" },
		"differ":      func(w *exercise.Written) { w.Options = []string{"osmosis", "Osmosis.", "boiling"} },
		"one option":  func(w *exercise.Written) { w.Answer = "melting" },
		"same words":  func(w *exercise.Written) { w.Answer = "pumping" },
		"stand alone": func(w *exercise.Written) { w.Question = "What does the figure show?" },
		"exactly one": func(w *exercise.Written) { w.Kind = exercise.Cloze },
		"key terms":   func(w *exercise.Written) { w.Kind = exercise.Short },
	} {
		w := sound[1]
		spoil(&w)
		if _, problems := exercise.Check([]exercise.Written{w}, passages, ""); len(problems) != 1 || !strings.Contains(problems[0].Error(), want) {
			t.Errorf("got %v, want a problem about %q", problems, want)
		}
	}
}

func TestAnkiExportKeepsTextAsText(t *testing.T) {
	it := item(exercise.Choice, exercise.Key{Answer: "a<b", Quote: "切片"}, "x", "a<b")
	it.Exercise.Question = "#1 \"<img>\"\t[sound:x]"
	r := csv.NewReader(strings.NewReader(exercise.Anki([]exercise.Note{{Item: it, Course: "Cell \"biology\"", Chapter: "3. Osmosis\t"}})))
	r.Comma, r.Comment = '\t', '#'
	rows, err := r.ReadAll()
	if err != nil || len(rows) != 1 || len(rows[0]) != 5 || rows[0][3] != "kaopu choice Cell_biology::3_Osmosis" {
		t.Fatalf("got %q, %v", rows, err)
	}
	if rows[0][0] != "#1 &#34;&lt;img&gt;&#34;&#9;&#91;sound:x]<br>A. x<br>B. a&lt;b" || !strings.HasPrefix(rows[0][1], "B. a&lt;b<br><br>切片") {
		t.Errorf("got %q", rows[0])
	}
}

func TestAWrongAnswerInTheKeysOwnWordsIsNeverRight(t *testing.T) {
	cloze := func(question string, blanks ...string) exercise.Item {
		return exercise.Item{Exercise: exercise.Exercise{Kind: exercise.Cloze, Question: question}, Key: exercise.Key{Answer: strings.Join(blanks, "; "), Blanks: blanks}}
	}
	card := func(front, back string) exercise.Item { return exercise.Card("c", front, back) }
	for answer, it := range map[string]exercise.Item{
		"交感神经兴奋使膀胱缩小":                         card("排尿如何控制？", "副交感神经兴奋使膀胱缩小"),
		"不影响生长素的分布":                           card("光照有何作用？", "不影响生长素的产生，影响分布"),
		"Mitosis makes four haploid cells":    card("Does mitosis or meiosis make gametes?", "Meiosis makes four haploid cells."),
		"Mitosis gives four different cells":  card("Compare them.", "Mitosis gives two cells, meiosis four different cells."),
		"transport across a membrane, energy": card("What is diffusion?", "Transport across a membrane without energy."),
		"total revenue minus costs":           card("What is “accounting profit”?", "total revenue minus explicit costs"),
		"Light is faster in air":              card("Is light or sound faster in air?", "Sound is faster in air."),
		"x = 1":                               card("Solve it.", "x = -1"),
		"about 5 degrees":                     card("How cold is it?", "About -5 degrees."),
		"乙烯、生长素":                              card("促进果实发育与成熟的激素分别是？", "生长素、乙烯"),
		"31":                                  cloze("The ratio is ____.", "3:1"),
		"22":                                  cloze("It has ____ atoms.", "2"),
		"II":                                  cloze("Elizabeth ____ beat the Armada.", "I"),
		"10^3":                                cloze("A milli is ____.", "10^-3"),
		"公元221年":                              cloze("公元前____年，秦灭六国。", "221"),
		"44 AD":                               cloze("Caesar died in ____ BC.", "44"),
		"anode, cathode":                      cloze("Reduction and oxidation occur at the ____ and ____ respectively.", "cathode", "anode"),
	} {
		if it.Grade(answer).Verdict == exercise.Right || it.Grade(it.Key.Answer).Verdict != exercise.Right {
			t.Errorf("%q is right for %q, or the key is not", answer, it.Key.Answer)
		}
	}
}
