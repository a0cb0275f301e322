package civil

// Mention is a day, or a run of days, that a text names.
type Mention struct {
	Start, End int  // byte offsets in the text
	From, To   Date // inclusive; equal for one day; both zero for a day that does not exist, such as 2月30日
}

// FindDates returns the days and runs of days that text names, in order, as meant by someone speaking on today.
func FindDates(text string, today Date) []Mention { return nil }

// Period is a length of time in whole days that a text names: "3 天", "两周", "a fortnight".
type Period struct {
	Start, End int // byte offsets in the text
	Days       int // a month counts as 30
}

// FindPeriods returns the lengths of time that text names, in order.
func FindPeriods(text string) []Period { return nil }

// Number is a whole number that a text names.
type Number struct {
	Start, End int // byte offsets in the text
	Value      int
}

// FindNumbers returns the whole numbers in text, in digits of either width, Chinese numerals or English words.
func FindNumbers(text string) []Number { return nil }
