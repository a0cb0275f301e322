package civil_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/civil"
)

var wednesday = civil.Date{Year: 2027, Month: time.March, Day: 10}

func describe(mentions []civil.Mention) string {
	var parts []string
	for _, m := range mentions {
		s := m.From.String()
		if m.To != m.From {
			s += ".." + m.To.String()
		}
		if m.From.IsZero() {
			s = "impossible"
		}
		parts = append(parts, strings.ReplaceAll(s, "2027-", ""))
	}
	return strings.Join(parts, " ")
}

func TestFindDates(t *testing.T) {
	for want, texts := range map[string][]string{
		"03-09":                  {"昨晚", "last night"},
		"03-10":                  {"今晚", "Tonight", "周三", "this evening", "10号"},
		"03-11":                  {"明天", "明晚", "聽日", "tmrw", "明天（周四）", "tomorrow, Thursday"},
		"03-12":                  {"後天", "the day after tomorrow", "Friday", "这个星期五", "两天后", "in 2 days", "two days from now", "禮拜五", "安排一下周五的"},
		"03-13":                  {"大后天", "the day after Friday", "周日的前一天", "this Sat", "周6"},
		"03-14":                  {"周日", "星期天", "本周日", "3/14", "14/3", "３月１４日", "三月十四号", "March fourteenth"},
		"03-15":                  {"周一", "下周一", "this Monday", "the 15th", "March 15 to 19 people", "March 15 to 4", "March 15 - 18:30"},
		"03-17":                  {"下週三", "Wednesday of next week", "next week Wednesday", "a week from today", "一周后", "下个星期的周三"},
		"03-19":                  {"next Friday", "a week from Friday", "Friday the 19th", "3月19日周五", "Friday, March 19"},
		"03-23":                  {"下下周二", "the Tuesday after next"},
		"03-31":                  {"月底", "三十一号"},
		"04-03":                  {"3号", "下个月3号", "3 April", "Apr 3rd", "the 3rd of April", "3/4", "2027/4/3"},
		"09-15":                  {"中秋节"},
		"12-24":                  {"平安夜", "Christmas Eve"},
		"2028-01-05":             {"1月5日", "Jan 5", "5 January 2028"},
		"03-10..03-12":           {"未来三天", "the next 3 days", "今天到周五"},
		"03-10..03-14":           {"这周", "this week"},
		"03-11..03-12":           {"明后天"},
		"03-11..03-13":           {"从明天开始三天", "3 days starting tomorrow", "tomorrow for three days"},
		"03-13..03-14":           {"周末", "this weekend"},
		"03-15..03-19":           {"下周一到周五", "Monday through Friday", "3月15日至19日", "March 15 to 19", "Mar 15-19 off"},
		"03-15..03-21":           {"下周", "下周三个人", "next week", "下周一起一周"},
		"03-11 03-13":            {"明天和周六", "tomorrow or Saturday"},
		"impossible":             {"2月30日", "February 30", "13月1日", "2027-02-29"},
		"":                       {"", "1/2 cup", "sun-dried tomatoes", "her 30th birthday", "3号楼", "6 may come", "三天", "说明天气"},
		"2023-11-04..2023-11-06": {"Three days from 2023-11-04"},
	} {
		for _, text := range texts {
			if got := describe(civil.FindDates(text, wednesday)); got != want {
				t.Errorf("FindDates(%q) = %q, want %q", text, got, want)
			}
		}
	}
}

func TestAWeekReachesEveryDayOfAList(t *testing.T) {
	monday := wednesday.AddDays(-2)
	for want, texts := range map[string][]string{
		"03-15..03-19":      {"Monday to Friday next week", "weeknights next week", "下周工作日", "下周一到五"},
		"03-15 03-17 03-19": {"Mon, Wed and Fri next week", "下周一、三、五", "下周一三五都在家", "next week Monday, Wednesday and Friday"},
		"03-15 03-17":       {"下周一和周三"},
		"03-12 03-13 03-14": {"周五六日"},
		"03-13 03-14":       {"周六日", "星期六天"},
		"03-12":             {"周五六个人", "周五六点", "周五日式咖喱"},
		"03-09":             {"周二五花肉"},
		"03-10 03-19":       {"Wednesday and next Friday"},
	} {
		for _, text := range texts {
			if got := describe(civil.FindDates(text, monday)); got != want {
				t.Errorf("FindDates(%q) = %q, want %q", text, got, want)
			}
		}
	}
	for text, want := range map[string]bool{"Wed": true, "周一到周三": true, "下周三": false, "Friday the 12th": false, "Mon to Fri next week": false, "明天": false} {
		if got := civil.FindDates(text, monday)[0].Weekday; got != want {
			t.Errorf("%q is only a weekday: %v", text, got)
		}
	}
}

func TestTomorrowFollowsTheSpeakersZone(t *testing.T) {
	now := time.Date(2026, time.March, 9, 17, 0, 0, 0, time.UTC).In(time.FixedZone("Shanghai", 8*60*60))
	if got := describe(civil.FindDates("明天", civil.DateOf(now))); got != "2026-03-11" {
		t.Errorf("明天 = %s, want 2026-03-11", got)
	}
}

func TestFindPeriods(t *testing.T) {
	for text, want := range map[string]int{
		"3 天": 3, "３天": 3, "十四天学完": 14, "兩週": 14, "一个星期": 7, "半个月": 15, "2个月": 60, "a 5-day plan": 5,
		"in Two Weeks": 14, "a fortnight": 14, "第3天": 0, "2 hours a day": 0, "周三天气好": 0,
	} {
		got := 0
		for _, p := range civil.FindPeriods(text) {
			got += p.Days
		}
		if got != want {
			t.Errorf("FindPeriods(%q) = %d days, want %d", text, got, want)
		}
	}
}

func TestParseDateReadsWhatSpreadsheetsWrite(t *testing.T) {
	for _, s := range []string{"2027-03-10", "2027/3/10", " 2027.3.10 ", "2027年3月10日", "２０２７／３／１０"} {
		if got, err := civil.ParseDate(s); got != wednesday || err != nil {
			t.Errorf("ParseDate(%q) = %v, %v", s, got, err)
		}
	}
	for _, s := range []string{"", "2027-02-29", "3/10/2027", "2027-13-01", "soon"} {
		if got, err := civil.ParseDate(s); err == nil {
			t.Errorf("ParseDate(%q) = %v, want an error", s, got)
		}
	}
}

func FuzzFindDates(f *testing.F) {
	for _, s := range []string{"下周一到周五", "a week from Friday the 19th", "2月30日起三天", "3 days starting 14/3", "\xff週"} {
		f.Add(s, uint16(0))
	}
	f.Fuzz(func(t *testing.T, text string, days uint16) {
		end := 0
		for _, m := range civil.FindDates(text, wednesday.AddDays(int(days))) {
			if m.Start < end || m.End <= m.Start || m.End > len(text) || m.To.Before(m.From) || m.From.IsZero() != m.To.IsZero() {
				t.Fatalf("FindDates(%q) gave %+v", text, m)
			}
			end = m.End
		}
		for _, p := range civil.FindPeriods(text) {
			if p.Days < 0 || p.End > len(text) {
				t.Fatalf("FindPeriods(%q) gave %+v", text, p)
			}
		}
	})
}

func ExampleFindDates() {
	today := civil.Date{Year: 2027, Month: time.March, Day: 10}
	text := "下周三考试"
	for _, m := range civil.FindDates(text, today) {
		fmt.Println(text[m.Start:m.End], m.From, m.From.Sub(today))
	}
	// Output: 下周三 2027-03-17 7
}

func BenchmarkFindDatesIn32KB(b *testing.B) {
	for _, unit := range []string{"Monday and Tuesday ", "周一到", "1", "一", "twenty "} {
		text := strings.Repeat(unit, 32<<10/len(unit))
		b.Run(unit, func(b *testing.B) {
			for b.Loop() {
				civil.FindDates(text, wednesday)
			}
		})
	}
}
