package syllabus

import (
	"cmp"
	"math"
	"slices"
)

const (
	// tokensPerMinute is about 200 Chinese characters or 100 English words: a
	// beginner's pace on technical text.
	tokensPerMinute = 200
	// UsualMinutes is a day's study when the learner names none.
	UsualMinutes = 45
	// readingShare of a day goes on new material.
	readingShare = 2.0 / 3
	// leastReading is the shortest day for which a lesson is divided.
	leastReading = 12
	week         = 7
	// longestPause is the most days of review between two that read.
	longestPause = 2
	// Detailed is the most spans in a session whose lessons are sure to have been read.
	Detailed = 2
)

// A Shape is the time that a plan has.
type Shape struct {
	Days int
	// Minutes is the time for each day. Zero lets the material decide.
	Minutes int
	// Exam keeps the last day for review.
	Exam bool
}

func (s Shape) minutes() int {
	if s.Minutes == 0 {
		return UsualMinutes
	}
	return s.Minutes
}

func (s Shape) dailyReading() float64 { return float64(s.minutes()) * readingShare }

// DaysFor returns how many days of the shape's length the spans need.
func (s Shape) DaysFor(spans []Span) int {
	days := int(math.Ceil(Minutes(spans) / s.dailyReading()))
	return days + days/(week-1)
}

// A Session is one day's work.
type Session struct {
	// Read is new material. It is empty on a review day.
	Read []Span
	// Review holds the indexes of the earlier sessions to go over again.
	Review []int
	// HandsOn marks a review day that puts the reading to use. Every other one in a row does.
	HandsOn bool
	// The minutes for each part. Apply is what is left of the learner's time.
	Reading, Reviewing, Practice, Apply int
}

// Minutes returns the length of the session.
func (s Session) Minutes() int { return s.Reading + s.Reviewing + s.Practice + s.Apply }

// Schedule returns the finished sessions, and then one for each of the shape's days. Every passage
// of spans is read once, in order, even if that takes more than the shape's minutes. Reviews go
// over the finished sessions too. Spans must hold a passage.
func (c Syllabus) Schedule(spans []Span, shape Shape, finished ...Session) ([]Session, error) {
	units, err := c.units(spans, shape)
	if err != nil {
		return nil, err
	}
	readings := divide(units, min(readingDays(spans, shape), len(units)), shape)
	sessions := append(slices.Clone(finished), make([]Session, shape.Days)...)
	var read []int
	for i, s := range finished {
		if len(s.Read) > 0 {
			read = append(read, i)
		}
	}
	reviewed, begun, reviewsInARow := len(read), 0, 0
	// lastTurn has the day on which a session's reading was last reviewed (false) or put to use (true).
	lastTurn := map[bool][]int{false: make([]int, len(sessions)), true: make([]int, len(sessions))}
	for day := 1; day <= shape.Days; day++ {
		i := len(finished) + day - 1
		s := &sessions[i]
		// Reading days are spread evenly, so the first day reads and the last reviews. Days to
		// spare come after all the reading, so that every lesson gets its share of them.
		if begun*shape.Days < day*len(readings) || reviewsInARow == longestPause && begun < len(readings) {
			s.Read = readings[begun]
			if s.Review = spaced(read); day == shape.Days {
				s.Review = slices.Clone(read)
			}
			if len(s.Read) <= Detailed {
				err = cmp.Or(err, c.Read(s.Read))
			}
			read, begun, reviewsInARow = append(read, i), begun+1, 0
		} else {
			s.HandsOn = reviewsInARow%2 == 1 && day < shape.Days
			same, other := lastTurn[s.HandsOn], lastTurn[!s.HandsOn]
			switch {
			case day == shape.Days:
				s.Review = slices.Clone(read)
			case reviewed < len(read):
				s.Review = slices.Clone(read[reviewed:])
			default:
				s.Review = []int{slices.MinFunc(read, func(a, b int) int { return cmp.Or(same[a]-same[b], other[a]-other[b]) })}
			}
			for _, j := range s.Review {
				same[j] = day
			}
			reviewed, reviewsInARow = len(read), reviewsInARow+1
		}
		s.allot(shape)
	}
	return sessions, err
}

// spaced returns the reading days that lie one, three and seven back.
func spaced(read []int) []int {
	var days []int
	for _, back := range []int{7, 3, 1} {
		if back <= len(read) {
			days = append(days, read[len(read)-back])
		}
	}
	return days
}

func (s *Session) allot(shape Shape) {
	budget := shape.minutes()
	if len(s.Read) == 0 {
		if shape.Minutes == 0 {
			budget = 25
		}
		s.Reviewing = budget / 2
		s.Practice = budget - s.Reviewing
		return
	}
	for _, span := range s.Read {
		s.Reading += span.WholeMinutes()
	}
	if len(s.Review) > 0 {
		s.Reviewing = min(5, max(1, budget/8))
	}
	if shape.Minutes == 0 {
		s.Practice = 10
		return
	}
	s.Practice = min(15, max(budget-s.Reading-s.Reviewing, min(5, max(1, budget/8))))
	if left := budget - s.Minutes(); left >= 5 {
		s.Apply = left
	}
}

func readingDays(spans []Span, shape Shape) int {
	minutes := Minutes(spans)
	needed := int(math.Ceil(minutes / shape.dailyReading()))
	days := min(shape.Days, max(shape.Days-shape.Days/week, needed))
	if shape.Exam && shape.Days >= 3 {
		days = min(days, shape.Days-1)
	}
	return min(days, max(len(spans), needed, int(minutes/leastReading)))
}

// A unit is the least that a day can take: a passage, or a short lesson of a long course.
type unit struct {
	Span
	minutes float64
	// cut is the cost of ending a day after it.
	cut float64
}

func (c Syllabus) units(spans []Span, shape Shape) (units []unit, err error) {
	crumb := Minutes(spans) / float64(shape.Days) / 6
	for _, s := range spans {
		if s.Minutes() < crumb {
			units = append(units, unit{s, s.Minutes(), 0})
			continue
		}
		if err := c.Library.Read(s.Doc); err != nil {
			return nil, err
		}
		cut := 0.1
		if s.Minutes() < min(leastReading, shape.dailyReading()) {
			cut = 1
		}
		for i := s.From; i < s.To; i++ {
			one := Span{Doc: s.Doc, From: i, To: i + 1}
			units = append(units, unit{one, one.Minutes(), cut})
		}
		units[len(units)-1].cut = 0
	}
	return units, nil
}

// divide cuts units into n runs of about equal length. It would rather make a
// day a third longer or shorter than end it inside a lesson.
func divide(units []unit, n int, shape Shape) [][]Span {
	left := 0.0
	for _, u := range units {
		left += u.minutes
	}
	runs := make([][]Span, n)
	for day := range runs {
		target, end := max(left/float64(n-day), 0.01), len(units)
		if day < n-1 {
			best, sum := math.Inf(1), 0.0
			for i, u := range units[:len(units)-(n-day-1)] {
				sum += u.minutes
				miss := sum/target - 1
				cost := miss*miss + u.cut
				if shape.Minutes > 0 && sum > max(target, shape.dailyReading()*1.1) {
					cost++
				}
				if cost < best {
					best, end = cost, i+1
				}
				if sum > 3*target {
					break
				}
			}
		}
		for _, u := range units[:end] {
			runs[day] = Join(runs[day], u.Span)
			left -= u.minutes
		}
		units = units[end:]
	}
	return runs
}
