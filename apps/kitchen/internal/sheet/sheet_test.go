package sheet_test

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/sheet"
)

// read returns a file's rows as text, and all that was said against it.
func read(name, content string) (rows []string, complaints string) {
	src := kaopu.Import{FS: fstest.MapFS{name: {Data: []byte(content)}}, Path: name, Name: name, Progress: func(int, int) {}}
	found, err := sheet.Read(context.Background(), src, kaopu.English)
	for _, row := range found.Rows {
		rows = append(rows, fmt.Sprintf("%s|%s|%s|%s", row.Food, row.Amount, row.Place, row.Expires))
	}
	if err != nil {
		return rows, err.Error()
	}
	for _, p := range found.Problems {
		complaints += p.Cause + "\n"
	}
	return rows, complaints
}

var pantry = []string{"鸡蛋|6 piece||2027-01-05", "五花肉|1.5 jin||2027-01-20", "盐|||"}

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	const clean = "food,amount,unit,expires\n鸡蛋,6,个,2027-01-05\n五花肉,1.5,斤,2027-01-20\n盐,,,\n"
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, ",", "\t"))
	for name, content := range map[string]string{
		"clean":                    clean,
		"BOM and CRLF":             "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"Unicode text":             utf16,
		"semicolons":               "sep=;\nFood;Amount;Unit;Expires\n鸡蛋;6;个;05.01.2027\n五花肉;1,5;斤;20.01.2027\n盐;;;",
		"title, blanks and totals": "家里的食材,,,\n\n" + clean + ",,,\n合计,7.5,,\n",
		"Chinese, reordered":       "保质期至，食材名称，数量\n2027/1/5，鸡蛋，６个\n2027年1月20日，五花肉，一斤半\n无，盐，适量\n",
		"American dates":           "Item, Qty, Unit, Best before\n鸡蛋, 6, , 1/5/2027 0:00\n五花肉, 1 1/2, 斤, 1/20/2027\n盐",
		"named months and serials": "food,amount,unit,expires\n鸡蛋,6,pcs,\"Jan 5th, 2027\"\n五花肉,1.50E+00,斤,46407\n盐,,,\n-----\n",
	} {
		if rows, complaints := read("pantry.csv", content); !slices.Equal(rows, pantry) || complaints != "" {
			t.Errorf("%s: got %q, %s", name, rows, complaints)
		}
	}
}

func TestWhatCannotBeReadWithoutGuessingIsNamedWithItsFix(t *testing.T) {
	const top = "food,amount,unit,expires\nrice,1,kg,\n"
	gbk, _ := simplifiedchinese.GBK.NewEncoder().String("食材,数量\n鸡蛋,6\n")
	for _, c := range []struct {
		content string
		rows    int
		says    []string
	}{
		{top + "milk,1,l,01/02/2027", 1, []string{"Line 3", "01/02/2027", "2027-01-02", "2027-02-01"}},
		{top + "milk,1.234,l,", 1, []string{"Line 3", "1.234", "1234"}},
		{top + "milk,-1,l,", 1, []string{"Line 3", "-1"}},
		{top + "milk,1,l,2027-02-30", 1, []string{"Line 3", "2027-02-30", "YYYY-MM-DD"}},
		{top + "milk,1,5,l,2027-01-05", 1, []string{"Line 3", "quotes"}},
		{top + "milk,500 g,kg,", 1, []string{"Line 3", "500 g", "kg"}},
		{top + ",2,l,", 1, []string{"Line 3", "name"}},
		{top + "\"milk,1,l,\neggs,2,,\n", 0, []string{"Line 3", "quote"}},
		{"food,how much\nrice,1", 1, []string{"how much"}},
		{"rice,1,kg\n", 0, []string{"header"}},
		{"food,amount\n", 0, []string{"no foods"}},
		{gbk, 0, []string{"GBK", "CSV UTF-8"}},
		{top + strings.Repeat("a,1,,\n", 20001), 0, []string{"20000 rows"}},
	} {
		rows, complaints := read("pantry.csv", c.content)
		if len(rows) != c.rows || slices.ContainsFunc(c.says, func(s string) bool { return !strings.Contains(complaints, s) }) {
			t.Errorf("%.70q: %d rows and %q, want %d rows and %q", c.content, len(rows), complaints, c.rows, c.says)
		}
	}
}

func TestAWorkbookGivesItsDatesMergedCellsAndExactNumbers(t *testing.T) {
	book := excelize.NewFile()
	tenth := 0.1
	for i, row := range [][]any{
		{"库存"}, {"位置", "食材", "重量（千克）", "到期日"},
		{"冰箱", "牛肉", 1.234, time.Date(2027, 1, 5, 0, 0, 0, 0, time.UTC)},
		{nil, "虾", tenth + 0.2, "2027/1/6"},
		{nil, "米", time.Date(2027, 1, 2, 0, 0, 0, 0, time.UTC)},
	} {
		if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", i+1), &row); err != nil {
			t.Fatal(err)
		}
	}
	if err := book.MergeCell("Sheet1", "A3", "A4"); err != nil {
		t.Fatal(err)
	}
	saved, err := book.WriteToBuffer()
	if err != nil {
		t.Fatal(err)
	}
	rows, complaints := read("pantry.xlsx", saved.String())
	if want := []string{"牛肉|1.234 kg|冰箱|2027-01-05", "虾|0.3 kg|冰箱|2027-01-06"}; !slices.Equal(rows, want) || !strings.Contains(complaints, "Line 5") {
		t.Errorf("got %q and %q, want %q and a date refused as an amount", rows, complaints, want)
	}
}

func sample(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestTheColumnSettlesWhatAPointMeans(t *testing.T) {
	if rows, complaints := read("pantry.xlsx", sample(t, "thousands-points.xlsx")); len(rows) != 3 || !strings.HasPrefix(rows[2], "milk|1250 ml") {
		t.Errorf("got %q, %s", rows, complaints)
	}
	for content, want := range map[string]string{
		"a;1,5;kg\nb;1.250;g": "b|1250 g||", "a;1.5;kg\nb;1,250;g": "b|1250 g||", "a;1,5;kg\nb;1,250;kg": "b|1.25 kg||",
		"a;1,5;kg\nb;1,000;ml": "b|1000 ml||", "a;1;kg\nb;1 250;g": "b|1250 g||", "a;1;kg\nb;1.250,5;g": "b|1250.5 g||",
		"a;0.500;kg\nb;2.000;": "b|2 piece||",
	} {
		if rows, complaints := read("pantry.csv", "food;amount;unit\n"+content); len(rows) != 2 || rows[1] != want {
			t.Errorf("%q gave %q, %s; want %s", content, rows, complaints, want)
		}
	}
}

func TestCellsInTheLastColumnCostNothing(t *testing.T) {
	for _, name := range []string{"wide.xlsx", "wide-empty-500.xlsx"} {
		if rows, complaints := read(name, sample(t, name)); len(rows) != 3 || complaints != "" {
			t.Errorf("%s gave %q, %.200s", name, rows, complaints)
		}
	}
}

func TestAWorkbookNeitherRepeatsAnAmountNorDropsItsUnit(t *testing.T) {
	book := excelize.NewFile()
	kilograms, err := book.NewStyle(&excelize.Style{CustomNumFmt: new(`0.0" kg"`)})
	err = errors.Join(err,
		book.SetSheetCol("Sheet1", "A1", &[]string{"food", "rice", "beef", "pork", "eggs"}),
		book.SetSheetCol("Sheet1", "B1", &[]any{"amount", 1.5, "500 g"}),
		book.SetCellStyle("Sheet1", "B2", "B2", kilograms), book.MergeCell("Sheet1", "B3", "B4"), book.SetCellFormula("Sheet1", "B5", "2*6"))
	saved, saveErr := book.WriteToBuffer()
	if err = errors.Join(err, saveErr); err != nil {
		t.Fatal(err)
	}
	rows, complaints := read("pantry.xlsx", saved.String())
	if !slices.Equal(rows, []string{"rice|1.5 kg||", "beef|500 g||"}) || !strings.Contains(complaints, "merged") || !strings.Contains(complaints, "Line 5") {
		t.Errorf("got %q and %q", rows, complaints)
	}
}

func TestARefusedRowLeavesItsFoodIncomplete(t *testing.T) {
	for content, want := range map[string][2]bool{
		"food,amount\nmilk,1\nrice,1":          {true, true},
		sample(t, "pantry-lots-2.csv"):         {false, true},
		"food,amount\nrice,1\n,2":              {false, false},
		"amount,food\n1,rice\n1,5,milk,fridge": {false, false},
	} {
		src := kaopu.Import{FS: fstest.MapFS{"p.csv": {Data: []byte(content)}}, Path: "p.csv", Progress: func(int, int) {}}
		found, err := sheet.Read(t.Context(), src, kaopu.English)
		if got := [2]bool{found.Complete("牛奶"), found.Complete("rice")}; err != nil || got != want {
			t.Errorf("%q: milk and rice are complete: %v, %v; want %v", content, got, err, want)
		}
	}
}

func TestExportsHoldNoFormulaAndReadBackTheSame(t *testing.T) {
	var rows []sheet.Row
	var want []string
	for i, stored := range []string{"1.234 kg", "1/3 cup", "2-3 piece", "3 颗", "", "2 笼", "1/3 笼", "0 g", "2 big-spoon", "1/3 floz"} {
		row := sheet.Row{Food: []string{"=1+1", "@SUM(A1)", "-x", "'=y", `a,"b"`}[i%5], Place: "+冰箱", Expires: "2027-01-05"}
		if err := row.Amount.UnmarshalText([]byte(stored)); err != nil {
			t.Fatal(err)
		}
		rows, want = append(rows, row), append(want, row.Food+"|"+stored+"|+冰箱|2027-01-05")
	}
	for _, lang := range []kaopu.Language{kaopu.Chinese, kaopu.English} {
		var out bytes.Buffer
		if err := sheet.Write(&out, rows, lang); err != nil {
			t.Fatal(err)
		}
		if got, complaints := read("pantry.csv", out.String()); !slices.Equal(got, want) {
			t.Errorf("%s: got %q, %s", lang, got, complaints)
		}
		table, err := csv.NewReader(&out).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		for _, cell := range slices.Concat(table...) {
			if strings.IndexAny(cell, "=+-@") == 0 {
				t.Errorf("%q is a formula", cell)
			}
		}
	}
}

func TestACellMayCountPacksOrSayThatNoneIsLeft(t *testing.T) {
	for cell, want := range map[string]string{
		"250ml*12,": "3000 ml", "250ml×12盒,": "3000 ml", "2 x 400g,": "800 g", "2 x 400g,can": "800 g", "2 x 400 g tins,": "800 g",
		"1 box x 1.5 kg,": "1.5 kg", "用完了,ml": "0 ml", "used up,": "0 piece",
		"2 x 3,": "", "2 kg x 400g,": "", "2-3 x 400g,": "", "2 x 1.250 g,": "",
	} {
		rows, complaints := read("pantry.csv", "food,amount,unit\nmilk,"+cell+"\n")
		if want == "" && (rows != nil || complaints == "") || want != "" && !slices.Equal(rows, []string{"milk|" + want + "||"}) {
			t.Errorf("%s: got %q, %s", cell, rows, complaints)
		}
	}
}
