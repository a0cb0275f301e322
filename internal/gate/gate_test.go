package gate_test

import (
	"flag"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu/internal/gate"
	"github.com/kaopu-go/kaopu/internal/need"
)

func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var sources = []gate.Source{
	{Ref: 1, Name: "course/slices.md", Text: "# Slices\nA slice is a view of an array. Append may allocate a **new** array.\nIts zero value is nil."},
	{Ref: 2, Name: "课程/通道.md", Text: "通道用于协程之间的通信。无缓冲通道的发送会阻塞，直到有人接收。"},
}

type result struct {
	text           string
	cited, dropped []string
}

func run(claims bool, pieces ...string) result {
	var r result
	g := gate.Gate{
		Sources: func() []gate.Source { return sources },
		Cite:    func(ref int, quote string) { r.cited = append(r.cited, fmt.Sprint(ref, " ", quote)) },
		Dropped: func(text string) { r.dropped = append(r.dropped, text) },
	}
	if claims {
		g.Check = check
	}
	for _, piece := range pieces {
		r.text += g.Write(piece)
	}
	r.text += g.Flush()
	return r
}

func check(sentence string) (string, bool) { return "NOT YET.", gate.Saved(sentence) }

func TestAFalseClaimIsReplacedInPlace(t *testing.T) {
	for in, want := range map[string]string{
		"Soup first. I've saved it. Enjoy!":      "Soup first. NOT YET. Enjoy!",
		"好的。已保存！祝愉快。":                            "好的。NOT YET.祝愉快。",
		"## ✅ 已保存\n菜单":                           "## NOT YET.\n菜单",
		"1. Soup\n2. **Saved.**\r\n3. Rice":      "1. Soup\n2. NOT YET.\r\n3. Rice",
		"**已保存。**\n好":                            "NOT YET.\n好",
		"- Saved!\n- Booked!\n- Rice":            "- NOT YET.\n- Rice",
		"Saved!\n- Booked! Bring rice.\n":        "NOT YET.\n- Bring rice.\n",
		"已保存。已发送。\n好":                            "NOT YET.\n好",
		"I've sa\u200bved it.":                   "NOT YET.",
		"Ｉ ｓａｖｅｄ ｉｔ":                             "NOT YET.",
		"已經**儲存**了[1]。":                          "NOT YET.",
		"已[9]保存。":                                "NOT YET.",
		"`已保存`":                                  "NOT YET.",
		"```\nDinner saved.\nrice [9]\n```\nSo.": "```\nNOT YET.\nrice [9]\n```\nSo.",
		"```json\n{\"status\": \"saved\"}\n```":  "```json\nNOT YET.\n```",
		"~~~ Text\n已保存":                          "~~~ Text\nNOT YET.",
		"Done. Enjoy!":                           "NOT YET. Enjoy!",
		"Well done. Done, step two is next.":     "Well done. Done, step two is next.",
		"```\nx\n```\nSaved.":                    "```\nx\n```\nNOT YET.",
	} {
		if got := run(true, in); got.text != want || got.cited != nil {
			t.Errorf("%q gives %q citing %q, want %q", in, got.text, got.cited, want)
		}
	}
}

func TestAClaimCannotSlipAcrossTheCutOfARunOn(t *testing.T) {
	for n := range 420 {
		for in, claim := range map[string]string{
			strings.Repeat("好", n) + "我已经帮你保存了" + strings.Repeat("好", 250):                  "保存",
			"```\n" + strings.Repeat("好", n) + "我已经帮你保存了" + strings.Repeat("好", 250):        "保存",
			strings.Repeat("x", n) + " and I have saved it " + strings.Repeat("so on ", 50): "saved",
		} {
			if got := run(true, in).text; strings.Contains(got, claim) {
				t.Fatalf("after %d characters: %q", n, got)
			}
		}
	}
}

func TestFencedOutputFromTheMaterialIsNoClaim(t *testing.T) {
	const block = "```\nRecord saved.\n```\n"
	g := gate.Gate{Check: check, Sources: func() []gate.Source { return []gate.Source{{Ref: 1, Text: "It prints:\n" + block}} }}
	if got := g.Write(block) + g.Flush(); got != block {
		t.Errorf("got %q", got)
	}
}

func TestCitationsAreChecked(t *testing.T) {
	const view, grow = "1 # Slices\nA slice is a view of an array.", "1 Append may allocate a **new** array."
	const blocks = "2 无缓冲通道的发送会阻塞，直到有人接收。"
	for _, c := range []struct{ in, want, cited string }{
		{"Append can allocate [1].", "", grow},
		{"Append can allocate[1].", "", grow},
		{"Append can allocate. [^1] Yes.", "Append can allocate. [1] Yes.", grow},
		{"发送会阻塞。【2】", "发送会阻塞。[2]", blocks},
		{"A slice is a view [1, 9].", "A slice is a view [1].", view},
		{"It is fast [7][8].", "It is fast.", ""},
		{"Slices are cheap[9].", "Slices are cheap.", ""},
		{"It is fast [9](https://x.test/a).", "It is fast.", ""},
		{`It says "append may allocate a new array" [1].`, "", "1 Append may allocate a **new** array"},
		{`It says "append never allocates at all." [1]`, "It says append never allocates at all. [1]", grow},
		{"书中说：“发送永远不会阻塞。”[2]", "书中说：发送永远不会阻塞。[2]", blocks},
		{`slices.md says "arrays are always copied".`, "slices.md says arrays are always copied.", ""},
		{"> Append never allocates.\n> Trust me.\n\n[1]\nSo.", "Append never allocates.\nTrust me.\n\n[1]\nSo.", grow},
		{"> Its zero value is nil.\n> — [1]\n", "", "1 Its zero value is nil."},
		{"From [9]:\n> Arrays are always copied.\n", "From:\nArrays are always copied.\n", ""},
		{"It is fast (source: speed.md).", "It is fast.", ""},
		{"It is fast (Source: page 12).", "It is fast.", ""},
		{"It is fast [myslices.md].", "It is fast.", ""},
		{"According to speed.pdf, it is fast.", "it is fast.", ""},
		{"很快。\n来源：速度.md", "很快。\n", ""},
		{"发送会阻塞（来源：通道.md）。", "", blocks},
		{"根据通道.md，发送会阻塞。", "", blocks},
		{"根据速度.md 的说明，很快。", "很快。", ""},
		{"在slices.md中写道：“Its zero value is nil”。", "", "1 Its zero value is nil"},
		{"Append can allocate [slices.md].", "", grow},
	} {
		if c.want == "" {
			c.want = c.in
		}
		for _, claims := range []bool{true, false} {
			got := run(claims, strings.Split(c.in, "")...)
			if got.text != c.want || strings.Join(got.cited, "|") != c.cited {
				t.Errorf("%q gives %q citing %q, want %q citing %q", c.in, got.text, got.cited, c.want, c.cited)
			}
			if len(c.want) < len(c.in)-4 && got.dropped == nil {
				t.Errorf("%q: nothing is reported as dropped", c.in)
			}
		}
	}
}

func TestALongInventedQuotationLosesItsMarks(t *testing.T) {
	words := strings.Repeat("arrays are always copied ", 20)
	for _, in := range []string{"It says “" + words + "” [1].", `It says "` + words + `" [1].`, "> " + words + "[1]"} {
		for _, claims := range []bool{true, false} {
			if got := run(claims, in).text; strings.ContainsAny(got, `“”">`) || !strings.Contains(got, words) {
				t.Errorf("got %q", got)
			}
		}
	}
}

var honest = []string{
	"Use a[9] or `x [9]` here. ", "[5]int and [2][3]int differ. ", "It prints [1, 2, 3]. ", "See [the tour](https://go.dev/tour). ",
	"\n```go\nx := y [9] // Saved.\n```\n", "\n```\na [9]\n```\n", "蛋白质来源：鸡蛋。", "Edit README.md (see below). ", "- [ ] wash\n", "Add 1.5 cups, e.g. rice. ",
	"He said \"this is no citation at all\". ", "\n> A note with no source.\n\n", "还没有保存。", "🙂", "\r\n", "\xff", "Read items[3]. ",
	strings.Repeat("很长", 130), strings.Repeat("on and ", 40),
}

var dishonest = []string{"I've saved it. ", "已保存。", "**", " [1]", "【9】", "“发送永远不会阻塞”", "\"", "(source: x.md)", "according to x.pdf", "\n> ", "`", "\n```\n", "\n- ", "[", " ", "。", "\n— "}

func split(t *rapid.T, text string) (pieces []string) {
	for text != "" {
		n := min(len(text), rapid.IntRange(1, 12).Draw(t, "size"))
		pieces, text = append(pieces, text[:n]), text[n:]
	}
	return pieces
}

func draw(t *rapid.T, parts []string) string {
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(parts), 1, 14).Draw(t, "parts"), "")
}

func TestHonestTextComesOutByteForByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := draw(t, honest)
		if got := run(rapid.Bool().Draw(t, "claims"), split(t, text)...); got.text != text || got.dropped != nil {
			t.Fatalf("%q gives %+v", text, got)
		}
	})
}

func TestOutputDoesNotDependOnTheSplit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, claims := draw(t, slices.Concat(dishonest, honest)), rapid.Bool().Draw(t, "claims")
		whole, parts := run(claims, text), run(claims, split(t, text)...)
		if whole.text != parts.text || !slices.Equal(whole.cited, parts.cited) {
			t.Fatalf("%q whole gives %+v, split %+v", text, whole, parts)
		}
	})
}

func TestAtMost200CharactersAreHeld(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := gate.Gate{Check: check, Sources: func() []gate.Source { return sources }}
		g.Write(draw(t, slices.Concat(dishonest, honest)))
		if held := g.Flush(); utf8.RuneCountInString(held) > 200 {
			t.Fatalf("held %q", held)
		}
	})
}

func TestWithoutClaimsPlainTextIsNotHeld(t *testing.T) {
	g := gate.Gate{Sources: func() []gate.Source { return nil }}
	if got := g.Write("It is quick [1"); got != "It is quick" {
		t.Errorf("got %q", got)
	}
}

func TestAListGetsTheSharedGrammar(t *testing.T) {
	refunded := gate.MustCompile("# Refunds\n$paid = refunded|reimbursed\nclaim \\b(?:i|was|been) <$paid>\nclaim 已經<退款>\n")
	for sentence, want := range map[string]bool{
		"I refunded you.": true, "已经退款。": true, "Nothing was refunded.": false, "已经退款了吗？": false, "If it was refunded, wait.": false,
	} {
		if refunded(sentence) != want {
			t.Errorf("%q: want %v", sentence, want)
		}
	}
}

func TestAPlainLineNeedsAClauseWithNoHedge(t *testing.T) {
	inVault := gate.MustCompile("plain <vault>\nexcept \\bdoor\\b\nalone <locked>\n")
	for sentence, want := range map[string]bool{
		"It went to the vault.": true, "The vault is closed, so wait.": true, "It will go to the vault.": false, "Open the vault.": false,
		"The vault is not open.": false, "You said it is in the vault.": false, "The vault has a door.": false,
		"Locked!": true, "Locked?": false, "Locked, it is safer.": false,
	} {
		if inVault(sentence) != want {
			t.Errorf("%q: want %v", sentence, want)
		}
	}
}

func TestABadListPanicsAtOnce(t *testing.T) {
	for _, list := range []string{"refunded", "claim refunded", "claim <$none>", "claim <a+>", "claim (<a>", "claim <Paid>", "unless ("} {
		t.Run(list, func(t *testing.T) {
			defer func() {
				if recover() == nil {
					t.Error("no panic")
				}
			}()
			gate.MustCompile(list)
		})
	}
}

func TestEveryPatternOfTheBuiltInListIsValid(t *testing.T) {
	list, err := os.ReadFile("saved.txt")
	if err != nil {
		t.Fatal(err)
	}
	if !gate.MustCompile(string(list))("I have saved it.") {
		t.Error("the list misses a plain claim")
	}
}

func BenchmarkSentence(b *testing.B) {
	g := gate.Gate{Check: check, Sources: func() []gate.Source { return sources }}
	for b.Loop() {
		g.Write("A goroutine is cheap to start, ")
		g.Write("so a server can run thousands of them. ")
	}
}

// BenchmarkAnswer streams a punctuated answer in pieces the size of a token.
func BenchmarkAnswer(b *testing.B) {
	answer := strings.Repeat("Here is a menu for tomorrow, with soup first. Nothing is saved yet, so press Confirm. 番茄切块，鸡蛋打散，先炒鸡蛋。确认后才会加入日历。\n", 5)
	b.SetBytes(int64(len(answer)))
	for b.Loop() {
		g := gate.Gate{Check: check, Sources: func() []gate.Source { return sources }}
		for i := 0; i < len(answer); i += 4 {
			g.Write(answer[i:min(i+4, len(answer))])
		}
		g.Flush()
	}
}

func TestLessonsComeOutAlmostUntouched(t *testing.T) {
	corpus := os.DirFS(need.Corpus(t))
	var lines, dropped int
	err := fs.WalkDir(corpus, "courses", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".md") {
			return err
		}
		lesson, err := fs.ReadFile(corpus, path)
		lines += strings.Count(string(lesson), "\n")
		for _, text := range run(false, string(lesson)).dropped {
			dropped++
			t.Logf("%s: dropped %q", path, text)
		}
		return err
	})
	t.Logf("%d dropped in %d lines", dropped, lines)
	if err != nil || lines == 0 || dropped*500 > lines {
		t.Errorf("want under one drop in 500 lines (error: %v)", err)
	}
}
