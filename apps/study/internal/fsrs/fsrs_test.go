package fsrs_test

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/kaopu-go/kaopu/apps/study/internal/fsrs"
)

func TestReviewsMatchTheReferenceImplementation(t *testing.T) {
	data, err := os.ReadFile("testdata/reference.txt")
	if err != nil {
		t.Fatal(err)
	}
	cards, reviews := map[int]fsrs.Card{}, 0
	at := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	near := func(got, want float64) bool { return math.Abs(got-want) <= 1e-8*want }
	for line := range strings.Lines(string(data)) {
		if line[0] == '#' {
			continue
		}
		var id, gap, interval int
		var rating fsrs.Rating
		var recall, stability, difficulty float64
		if _, err := fmt.Sscan(line, &id, &gap, &rating, &recall, &stability, &difficulty, &interval); err != nil {
			t.Fatal(err)
		}
		at = at.AddDate(0, 0, gap)
		c := cards[id].Review(rating, at)
		if !near(cards[id].Recall(at), recall) || !near(c.Stability, stability) || !near(c.Difficulty, difficulty) || !c.Due.Equal(at.AddDate(0, 0, interval)) {
			t.Fatalf("got %+v, want %s", c, line)
		}
		cards[id] = c
		reviews++
	}
	if reviews != 300 {
		t.Errorf("checked %d reviews", reviews)
	}
}

func TestACardIsDueFromTheStartOfTheLearnersDay(t *testing.T) {
	evening := time.Date(2026, 3, 9, 23, 0, 0, 0, time.FixedZone("Shanghai", 8*3600))
	c := fsrs.Card{}.Review(fsrs.Again, evening)
	if c.IsDue(evening.Add(59*time.Minute)) || !c.IsDue(evening.Add(time.Hour)) {
		t.Errorf("due %v", c.Due)
	}
}
