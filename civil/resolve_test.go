package civil_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/civil"
)

func checkResolves(t *testing.T, resolve func(string, civil.Date) (civil.Range, error), cases map[string][]string) {
	t.Helper()
	for want, phrases := range cases {
		for _, phrase := range phrases {
			r, err := resolve(phrase, wednesday)
			if got := describe([]civil.Mention{{From: r.From, To: r.To}}); got != want || err != nil {
				t.Errorf("%q is %s, %v; want %s", phrase, got, err, want)
			}
		}
	}
}

func TestResolveReadsAWholePhrase(t *testing.T) {
	checkResolves(t, civil.Resolve, map[string][]string{
		"03-02":        {"last Tuesday", "上周二", "Tuesday of last week"},
		"03-08":        {"这周一", "two days ago", "前天", "2天前"},
		"03-09":        {"yesterday", "yesterday evening", "昨天晚上"},
		"03-10":        {"今晚", "这周三", "Wed", " Wed. ", "today's", "now"},
		"03-11":        {"明天", "明天晚上", "明天的晚饭", "tomorrow night", "on Thursday", "明天（周四）"},
		"03-12":        {"2027-03-12", "2027-03-12T18:00:00Z", "3月12号", "the day after tomorrow", "in a couple of days", "Fri 12 March", "二〇二七年三月十二日"},
		"03-13":        {"in 3 days", "in three days' time", "13/3", "two days before Monday"},
		"03-15":        {"the 15th", "the fifteenth", "on the fifteenth"},
		"03-19":        {"next Friday", "next Friday evening"},
		"04-04":        {"in twenty-five days", "4/4"},
		"04-10":        {"in a month"},
		"2028-03-12":   {"明年3月12号", "March 12 next year"},
		"03-04..03-10": {"the last 7 days", "过去一周"},
		"03-10..03-11": {"today and tomorrow"},
		"03-12..03-14": {"2027-03-12..2027-03-14", "2027-03-12 to 2027-03-14", "from Friday to Sunday", "between Friday and Sunday", "周五、周六和周日"},
		"03-15..03-19": {"下周工作日", "Mon-Fri"},
		"03-20..03-21": {"下周末", "下周周末", "next weekend"},
		"04-01..04-30": {"next month", "下个月"},
	})
}

func TestResolvePastLooksBack(t *testing.T) {
	checkResolves(t, civil.ResolvePast, map[string][]string{
		"03-03": {"3号", "March 3"}, "03-05": {"Friday"}, "03-10": {"Wed"}, "03-11": {"tomorrow"}, "2026-12-25": {"Christmas"},
		"03-06..03-07": {"周末"}, "03-08..03-14": {"this week"}, "03-08..03-10": {"最近三天"}, "03-05..03-08": {"Friday to Monday"},
	})
}

func TestResolveNeverGuesses(t *testing.T) {
	for want, phrases := range map[error][]string{
		civil.ErrNotADate: {
			"", "soon", "15", "not tomorrow", "tomorrow or Friday", "Monday and Thursday", "Friday the 15th", "every Monday", "before Friday",
			"明天以后", "除了周三", "in 1.5 days", "2027-03-14 to 2027-03-12", strings.Repeat("Monday and Tuesday ", 2000),
		},
		civil.ErrNoSuchDay: {"2027-02-30", "2月30日", "三四天后", "the 32nd", "in 99999999 days"},
		civil.ErrAmbiguous: {"3/4", "3/4/2027", "today to 4/5"},
	} {
		for _, phrase := range phrases {
			if r, err := civil.Resolve(phrase, wednesday); !errors.Is(err, want) || !r.IsZero() {
				t.Errorf("Resolve(%.40q) = %v, %v; want %q", phrase, r, err, want)
			}
		}
	}
	if d, err := civil.ResolveDay("下周末", wednesday); !errors.Is(err, civil.ErrSeveralDays) {
		t.Errorf("ResolveDay(下周末) = %v, %v", d, err)
	}
}

func ExampleResolve() {
	today := civil.Date{Year: 2027, Month: 3, Day: 10}
	fmt.Println(civil.Resolve("下周末", today))
	fmt.Println(civil.ResolveDay("3/4", today))
	// Output:
	// {2027-03-20 2027-03-21} <nil>
	//  "3/4" can be read in two ways, with 2027-04-03 or 2028-03-04: write it as YYYY-MM-DD
}
