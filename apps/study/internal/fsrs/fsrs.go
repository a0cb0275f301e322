// Package fsrs schedules reviews by FSRS-6, the Free Spaced Repetition
// Scheduler, with its default weights and a target recall of 90%. It works in
// whole calendar days, with no learning steps and no random fuzz.
package fsrs

import (
	"math"
	"time"
)

// A Rating says how well a card was recalled.
type Rating int

// The ratings. Only Again means that the card was forgotten.
const (
	Again Rating = iota + 1
	Hard
	Good
	Easy
)

// A Card is the state of one memory. The zero Card has never been reviewed.
type Card struct {
	// Stability is the number of days after which recall falls to 90%.
	Stability float64 `json:"stability"`
	// Difficulty runs from 1 to 10.
	Difficulty float64   `json:"difficulty"`
	Reviewed   time.Time `json:"reviewed,omitzero"`
	// Due is the time of the last review, moved on by the interval in days.
	// The card is due from the start of that day.
	Due time.Time `json:"due,omitzero"`
}

const (
	minStability = 0.001
	maxInterval  = 36500
)

// w holds the default weights, numbered as in the published formulas.
var w = [21]float64{
	0.212, 1.2931, 2.3065, 8.2956, 6.4133, 0.8334, 3.0194, 0.001, 1.8722, 0.1666, 0.796,
	1.4835, 0.0614, 0.2629, 1.6483, 0.6014, 1.8729, 0.5425, 0.0912, 0.0658, 0.1542,
}

// Review returns the card after a review, due at least one day later. Days are
// counted in the zone of at. A rating out of range counts as the nearest one.
func (c Card) Review(rating Rating, at time.Time) Card {
	rating = min(max(rating, Again), Easy)
	var stability, difficulty float64
	switch {
	case c.Reviewed.IsZero():
		stability, difficulty = w[rating-1], firstDifficulty(rating)
	case c.elapsed(at) == 0:
		stability, difficulty = c.afterRepeat(rating), c.nextDifficulty(rating)
	case rating == Again:
		stability, difficulty = c.afterLapse(c.Recall(at)), c.nextDifficulty(rating)
	default:
		stability, difficulty = c.afterRecall(rating, c.Recall(at)), c.nextDifficulty(rating)
	}
	// At a target of 90% the interval is the stability, by its definition.
	interval := int(min(max(math.Round(stability), 1), maxInterval))
	return Card{
		Stability:  max(stability, minStability),
		Difficulty: min(max(difficulty, 1), 10),
		Reviewed:   at,
		Due:        at.AddDate(0, 0, interval),
	}
}

// IsDue reports whether a reviewed card's day has come in the zone of at.
func (c Card) IsDue(at time.Time) bool {
	return !c.Due.IsZero() && dayNumber(c.Due.In(at.Location())) <= dayNumber(at)
}

// Recall estimates the chance of remembering the card: 0 if it is new.
func (c Card) Recall(at time.Time) float64 {
	if c.Reviewed.IsZero() {
		return 0
	}
	factor := math.Pow(0.9, -1/w[20]) - 1
	return math.Pow(1+factor*float64(c.elapsed(at))/c.Stability, -w[20])
}

func (c Card) elapsed(at time.Time) int64 {
	return max(dayNumber(at)-dayNumber(c.Reviewed.In(at.Location())), 0)
}

func dayNumber(t time.Time) int64 {
	year, month, day := t.Date()
	return time.Date(year, month, day, 0, 0, 0, 0, time.UTC).Unix() / (24 * 60 * 60)
}

func firstDifficulty(rating Rating) float64 {
	return w[4] - math.Exp(w[5]*float64(rating-1)) + 1
}

func (c Card) nextDifficulty(rating Rating) float64 {
	damped := c.Difficulty - w[6]*float64(rating-Good)*(10-c.Difficulty)/9
	return w[7]*firstDifficulty(Easy) + (1-w[7])*damped
}

func (c Card) afterRepeat(rating Rating) float64 {
	growth := math.Exp(w[17]*(float64(rating-Good)+w[18])) * math.Pow(c.Stability, -w[19])
	if rating > Again {
		growth = max(growth, 1)
	}
	return c.Stability * growth
}

func (c Card) afterLapse(recall float64) float64 {
	relearned := w[11] * math.Pow(c.Difficulty, -w[12]) * (math.Pow(c.Stability+1, w[13]) - 1) * math.Exp(w[14]*(1-recall))
	return min(relearned, c.Stability/math.Exp(w[17]*w[18]))
}

func (c Card) afterRecall(rating Rating, recall float64) float64 {
	growth := math.Exp(w[8]) * (11 - c.Difficulty) * math.Pow(c.Stability, -w[9]) * math.Expm1(w[10]*(1-recall))
	switch rating {
	case Hard:
		growth *= w[15]
	case Easy:
		growth *= w[16]
	}
	return c.Stability * (1 + growth)
}
