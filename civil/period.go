package civil

// Period is a length of time in whole days that a text names: "3 天", "两周", "a fortnight".
type Period struct {
	Start, End int // byte offsets in the text
	Days       int // a month counts as 30
}

// periodForms give the days in each of the count. A form of no days only looks like a period.
var periodForms = []form[int]{
	{opening(count + days), 1},
	{opening(count + weeks + `|一?整周|(?:a |the )?(?:whole|full) week`), 7},
	{opening(count + months), 30},
	{opening(`(?:a )?fortnight`), 14},
	{opening(`半个?月|half a month`), 15},
	{opening(`一个半月`), 45},
	{opening(`半年|half a year`), 180},
	{opening(`第 ?` + count + ` ?[天周]|` + zhWeek + `[一二三四五六]|(?:hours?|minutes?|mins?|times?|once|twice|days?|half) a (?:day|week|month)`), 0},
}

// FindPeriods returns the lengths of time that text names, in order. "第3天" and "two hours a day" name none. Of a rough
// length such as 三四天 it gives the longer.
func FindPeriods(text string) []Period {
	p := newPhrase(text)
	var found []Period
	scan(p.plain, periodForms, func(m match, each int) {
		n, _ := m.numeral("n")
		if n.UpTo != nil {
			n.Value, n.UpTo = n.UpTo, nil
		}
		if value, ok := n.Int(); ok && each > 0 && value <= maxCount {
			start, end := p.span(m.start, m.end)
			found = append(found, Period{start, end, value * each})
		}
	})
	return found
}
