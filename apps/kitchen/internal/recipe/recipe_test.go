package recipe_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/recipe"
)

func walk(t testing.TB, origin, path string, files map[string]string) ([]recipe.Recipe, []kaopu.ImportProblem) {
	t.Helper()
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	recipes, problems, err := recipe.Walk(t.Context(), kaopu.Import{FS: fsys, Path: path, Origin: origin, Progress: func(int, int) {}}, kaopu.English)
	if err != nil {
		t.Fatal(err)
	}
	return recipes, problems
}

func one(t *testing.T, name, content string) recipe.Recipe {
	t.Helper()
	recipes, problems := walk(t, "/box", ".", map[string]string{name: content})
	if len(recipes) != 1 || len(problems) > 0 {
		t.Fatalf("%q gave %d recipes and %v", content, len(recipes), problems)
	}
	return recipes[0]
}

func summary(r recipe.Recipe) string {
	var foods []string
	for _, in := range r.Ingredients {
		foods = append(foods, strings.TrimSpace(in.Name+" "+in.Amount.String()))
	}
	return fmt.Sprintf("%s for %d in %d: %s; %d steps", r.Title, r.Servings, r.Minutes, strings.Join(foods, ", "), len(r.Steps))
}

const omelette = "# Omelette\n\n- Servings: 2\n- Prep time: 5 min\n- Cook time: 10 min\n\n## Ingredients\n\n- 3 eggs\n- 1 1/2 tbsp butter\n- salt to taste\n\n## Directions\n\n1. Beat the eggs.\n2. Fry them.\n"

func TestHomeWrittenChineseRecipesReadAlike(t *testing.T) {
	const want = "番茄炒蛋 for 2 in 15: 番茄 2 piece, 鸡蛋 3 piece, 盐; 2 steps"
	for _, content := range []string{
		"# 番茄炒蛋的做法\n\n2 人份，大约 15 分钟即可完成。\n\n## 食材\n\n- 番茄 2 个\n- 鸡蛋 3 个\n- 盐 适量\n\n## 做法\n\n1. 炒蛋。\n2. 炒番茄。\n",
		"\uFEFF---\r\ntitle: 番茄炒蛋\r\nservings: 2\r\ntime: 15 分钟\r\n---\r\n## 用料\r\n* 两个番茄\r\n* ３个鸡蛋\r\n* 少许盐\r\n## 步骤\r\n1. 炒蛋。\r\n2. 炒番茄。",
		"番茄炒蛋\n份量：2人\n时间：15分钟\n主料：番茄2个、鸡蛋3个\n调料：盐少许\n做法：\n1、炒蛋。\n2、炒番茄。",
		"#番茄炒蛋\n用时：15分钟\n\n【材料】（两人份）\n番茄 两个\n鸡蛋 三个\n盐\n【做法】\n炒蛋。\n炒番茄。",
		"# 番茄炒蛋\n\n耗时：15 分钟\n\n**食材（2人份）**\n\n| 食材 | 用量 |\n|---|---|\n| 番茄 | 2 个 |\n| 鸡蛋 | 3 个 |\n| 盐 | 适量 |\n\n**做法**\n\n1. 炒蛋。\n2. 炒番茄。",
		"# 番茄炒蛋（2人份）\n\n15 分钟\n\n• 番茄 2 个\n• 鸡蛋 3 个\n• 盐\n\n1. 炒蛋。\n2. 炒番茄。",
		"# 番茄炒蛋\n\n两人份，15 分钟\n\n食材：番茄2个 鸡蛋3个 盐适量\n\n做法：\n炒蛋。\n炒番茄。",
	} {
		if got := summary(one(t, "a.md", content)); got != want {
			t.Errorf("%q\ngot  %s\nwant %s", content, got, want)
		}
	}
}

func TestEnglishRecipesReadAlikeInEveryFormat(t *testing.T) {
	const want = "Omelette for 2 in 15: eggs 3 piece, butter 1.5 tbsp, salt; 2 steps"
	const data = `{"@type":["Recipe"],"name":"Omelette","recipeYield":["2","2 servings"],"prepTime":"PT5M","cookTime":"PT0H10M0S","image":null,
		"recipeIngredient":["3 eggs","1&frac12; tbsp <b>butter</b>","salt to taste"],
		"recipeInstructions":[{"@type":"HowToSection","itemListElement":[{"@type":"HowToStep","name":"Beat","text":"Beat the eggs."},"Fry them."]}]}`
	for name, content := range map[string]string{
		"a.md":                 omelette,
		"b.txt":                "Omelette\nServes 2 | 15 minutes\n\nINGREDIENTS\n3 eggs\n1½ tbsp butter\nsalt to taste\n\nMethod:\nBeat the eggs.\nFry them.",
		"c.md":                 "---\ntitle: Omelette\nserves: 2\ntotalTime: 15\ningredients:\n  - 3 eggs\n  - butter: 1.5 tbsp\n  - salt\ndirections: [Beat the eggs., Fry them.]\n---\n",
		"d.md":                 "# Omelette\n**Serves:** 2 **Total time:** 15 min\n### 🛒 What you'll need\n- [ ] three eggs\n- [ ] butter (1 1/2 tbsp)\n- [ ] salt\n### Steps\n- Beat the eggs.\n- Fry them.",
		"Omelette/recipe.json": data,
		"graph.jsonld":         `{"@graph":[{"@type":"WebPage","name":"Blog"},` + data + `]}`,
		"list.json":            `[{"@type":"ItemList","itemListElement":[{"item":` + data + `}]}]`,
		"page.html":            `<script type="application/ld+json">{broken</script><SCRIPT type='application/ld+json'>` + data + `</SCRIPT><p>9 eggs`,
	} {
		if got := summary(one(t, name, content)); got != want {
			t.Errorf("%s\ngot  %s\nwant %s", name, got, want)
		}
	}
}

const stew = `# 炖鸭的做法
## 必备原料和工具
- 鸭肉
- 葱、姜
- 香菜（可选）
- 砂锅
- [油泼辣子](../condiment/%E6%B2%B9%E6%B3%BC%E8%BE%A3%E5%AD%90.md)
## 计算
一份正好够 2-3 个人吃。

每份：
- 鸭肉 = 份数*500g
- 土豆用量为 1 个/人
- 盐 = 鸭肉斤数 * 2 克
- 调料：生抽 15ml、老抽 5ml
- 香菜 10g
## 操作
1. 倒入 30ml 花生油，炒 5 分钟
## 附加内容
也可以撒芝麻。
`

func TestAnInventoryAndItsFormulasBecomeOneList(t *testing.T) {
	r := one(t, "meat_dish/炖鸭.md", stew)
	const want = "炖鸭 for 2 in 0: 鸭肉 500 g, 土豆 2 piece, 盐, 生抽 15 ml, 老抽 5 ml, 香菜 10 g, 葱, 姜, 油泼辣子; 1 steps"
	if got := summary(r); got != want {
		t.Fatalf("got  %s\nwant %s", got, want)
	}
	if !r.Ingredients[5].Optional || !slices.Equal(r.Tools, []string{"砂锅"}) || r.Ingredients[8].Link != "油泼辣子" || !r.Links[0].Used {
		t.Errorf("optional food, tool or link is wrong: %+v", r)
	}
	if prose := strings.Join(r.Prose(), " "); !strings.Contains(prose, "花生油") || !strings.Contains(prose, "芝麻") {
		t.Errorf("a food named only in a step or note is lost: %s", prose)
	}
	var stored recipe.Recipe
	data, _ := json.Marshal(r)
	if err := json.Unmarshal(data, &stored); err != nil || stored.Hash() != r.Hash() {
		t.Errorf("the stored recipe differs: %v", err)
	}
}

func TestScalingReachesStepsAndSaysWhatItDid(t *testing.T) {
	r := one(t, "炖鸭.md", stew)
	unknown := one(t, "a.md", strings.Replace(omelette, "Servings: 2", "Makes: 12 cookies", 1))
	for text, wants := range map[string][]string{
		r.Markdown(6, kaopu.Chinese):                        {"鸭肉 1000 克", "土豆 6 个", "60 ml 花生油，炒 5 分钟", "由原方的 2-3 人份", "盐 = 鸭肉斤数"},
		r.Markdown(3, kaopu.Chinese):                        {"鸭肉 500 克", "30ml"},
		one(t, "a.md", omelette).Markdown(4, kaopu.English): {"6 eggs", "3 tbsp butter", "salt to taste", "Serves 4"},
		unknown.Markdown(4, kaopu.English):                  {"3 eggs", "unscaled"},
	} {
		for _, want := range wants {
			if !strings.Contains(text, want) {
				t.Errorf("no %q in\n%s", want, text)
			}
		}
	}
}

func TestLooseLinesBesideBulletsAreStillIngredients(t *testing.T) {
	r := one(t, "a.md", "# 鸡丁\n3 人份\n## 材料\n干辣椒 5个\n香菜 适量\n### 腌料\n- 盐、糖各5克\n- Salt & pepper, to taste\n## 做法\n第一步：加 3 勺油。")
	if got, want := summary(r), "鸡丁 for 3 in 0: 干辣椒 5 piece, 香菜, 盐 5 g, 糖 5 g, Salt, pepper; 1 steps"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
	if text := r.Markdown(4, kaopu.Chinese); !strings.Contains(text, "干辣椒 7 个") || !strings.Contains(text, "1. 加 4 勺油") {
		t.Errorf("scaled as\n%s", text)
	}
}

func TestOnlyAnotherFoodIsAChoice(t *testing.T) {
	r := one(t, "a.md", "## Ingredients\n- 1 cup peanuts, or more\n- 1 cup peanuts or cashews\n- salt and pepper")
	if len(r.Ingredients) != 4 || len(r.Ingredients[0].Alternatives) != 0 || !slices.Equal(r.Ingredients[1].Alternatives, []string{"cashews"}) {
		t.Errorf("got %+v", r.Ingredients)
	}
}

func TestASauceBreadDessertOrDrinkIsNoDinner(t *testing.T) {
	for _, c := range []struct {
		file, title, tags, foods string
		want                     recipe.Course
	}{
		{"a.md", "Brown sauce", "beef", "beef stock;flour", recipe.Sauce},
		{"a.md", "Chicken with sticky sauce", "sauce, chicken", "chicken;honey", recipe.Meat},
		{"a.md", "Rye bread", "", "flour;eggs", recipe.Staple},
		{"a.md", "Grandma's special", "", "flour;eggs;sugar", recipe.Dessert},
		{"a.md", "Mint tea", "", "mint;water", recipe.Drink},
		{"a.md", "Sardine cakes", "", "sardines;potatoes", recipe.Fish},
		{"a.md", "韭菜炒蛋", "", "韭菜;鸡蛋", recipe.Vegetable},
		{"汤/a.md", "银耳汤", "", "银耳;冰糖", recipe.Dessert},
		{"staple/a.md", "蛋炒饭", "", "米饭;鸡蛋", recipe.OnePot},
		{"staple/a.md", "蒸米饭", "", "大米;水", recipe.Staple},
		{"饮品/a.md", "夏日特调", "", "黄瓜;水", recipe.Drink},
	} {
		content := fmt.Sprintf("---\ntitle: %s\ntags: [%s]\n---\n## Ingredients\n- %s", c.title, c.tags, strings.ReplaceAll(c.foods, ";", "\n- "))
		if got := one(t, c.file, content).Course; got != c.want {
			t.Errorf("%s is %s, want %s", c.title, got, c.want)
		}
	}
}

func TestAFileKeepsItsIdentityAndNamesakesBothStay(t *testing.T) {
	edited := strings.Replace(omelette, "3 eggs", "4 eggs", 1)
	all, _ := walk(t, "/box", ".", map[string]string{"a/x.md": omelette, "b/x.md": edited})
	folder, _ := walk(t, "/box/a", ".", map[string]string{"x.md": omelette})
	file, _ := walk(t, "/box/a/x.md", "x.md", map[string]string{"x.md": edited})
	if all[0].ID == all[1].ID || folder[0].ID != all[0].ID || file[0].ID != all[0].ID {
		t.Errorf("ids %s, %s, %s, %s: only the second should differ", all[0].ID, all[1].ID, folder[0].ID, file[0].ID)
	}
	if folder[0].Hash() != all[0].Hash() || file[0].Hash() == all[0].Hash() {
		t.Error("the hash must change with the content alone")
	}
	book, _ := walk(t, "/box", ".", map[string]string{"book.md": omelette + "\n" + edited})
	if len(book) != 2 || book[0].ID == book[1].ID || book[1].Ingredients[0].Amount.Number() != "4" {
		t.Errorf("two recipes in one file gave %+v", book)
	}
}

func TestAFileWithoutARecipeIsReportedAndTheRestImport(t *testing.T) {
	causes := map[string]string{"empty.md": "No ingredients", "gbk.md": "UTF-8", "bad.json": "JSON", "page.html": "schema.org", "big.md": "256 KB", "scan.pdf": "format", "template/t.md": "template", "long.md": "limit"}
	recipes, problems := walk(t, "/box", ".", map[string]string{
		"good.md": omelette, "README.md": "# My recipes", "photo.jpg": "\xff\xd8", ".git/x.md": "", "template/t.md": omelette,
		"empty.md": "# Soup\n## Ingredients\n## Steps\n1. Boil.", "gbk.md": "\xca\xb3\xb2\xc4", "bad.json": `{"name":`, "page.html": "<p>Hello",
		"big.md": strings.Repeat("x", 1<<20+1), "scan.pdf": "%PDF", "long.md": "## Ingredients\n" + strings.Repeat("- 1 egg\n", 301),
	})
	if len(recipes) != 1 || len(problems) != len(causes) {
		t.Errorf("%d recipes and problems %v", len(recipes), problems)
	}
	for _, p := range problems {
		if want := causes[p.Source]; want == "" || !strings.Contains(p.Cause, want) {
			t.Errorf("%s: %q, want %q", p.Source, p.Cause, want)
		}
	}
}

func FuzzAnyFileIsReadOrReported(f *testing.F) {
	f.Add(stew)
	f.Add(omelette)
	f.Add(`{"@type":"Recipe","recipeIngredient":["1 egg"],"totalTime":"1h30"}`)
	f.Fuzz(func(t *testing.T, content string) {
		recipes, problems := walk(t, "/box", ".", map[string]string{"a.md": content, "a.json": content})
		if len(recipes)+len(problems) < 2 {
			t.Error("a file was passed over in silence")
		}
		for _, r := range recipes {
			r.Markdown(5, kaopu.English)
			if _, err := json.Marshal(r); err != nil {
				t.Errorf("cannot be stored: %v", err)
			}
		}
	})
}

func BenchmarkReadMarkdown(b *testing.B) {
	for b.Loop() {
		walk(b, "/box", ".", map[string]string{"a.md": stew})
	}
}

func TestFactsWithNoColonsAndAnAmountForEachOfSeveralFoods(t *testing.T) {
	r := one(t, "a.md", "# 鸡丁\nServes 4 | Prep 10 min | Cook 1 hr 5 min\n## 材料\n- 葱姜各10克\n## 做法\n1. 炒。")
	if got, want := summary(r), "鸡丁 for 4 in 75: 葱 10 g, 姜 10 g; 1 steps"; got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestScalingAndEditingLeaveNoStaleNumber(t *testing.T) {
	r := one(t, "a.md", "# Cutlets\n\nServes 2\n\n## Ingredients\n\n- 1 egg\n- Two 15 oz (425 g) cans diced tomato\n\n"+
		"## Steps\n\n1. Pour egg into a small shallow bowl. Beat 1 egg with a fork.\n\n## Notes\n\nIt freezes well.\n")
	scaled := r.Markdown(8, "en")
	if !strings.Contains(scaled, "into a small shallow bowl. Beat 4 egg") || !strings.Contains(scaled, "with a fork") || strings.Contains(scaled, "00 g") || strings.Contains(scaled, "425") {
		t.Errorf("scaled as\n%s", scaled)
	}
	form := r.Form()
	form.Servings = "6"
	edited, err := r.Edit(form, "en")
	if notes := strings.Join(edited.Notes, " "); err != nil || notes != "It freezes well." {
		t.Errorf("the notes are %q (%v)", notes, err)
	}
}
