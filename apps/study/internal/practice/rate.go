package practice

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/exercise"
	"github.com/kaopu-go/kaopu/apps/study/internal/fsrs"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/apps/study/internal/store"
)

// A Rating replaces the one that grading gave to an exercise's latest attempt.
type Rating struct {
	// Exercise is its id or its number in the thread's quiz, by default the one unsure answer, or else the last.
	Exercise string `json:"exercise,omitempty"`
	Rating   string `json:"rating" enum:"again,hard,good,easy"`
	// Version is that of the outcome that the learner saw. Another is a Stale error.
	Version string `json:"version,omitempty"`
}

var ratings = []string{fsrs.Again: "again", fsrs.Hard: "hard", fsrs.Good: "good", fsrs.Easy: "easy"}

func (s *Practice) declareRating() {
	s.RateReview = &kaopu.Action[Rating, Rating, Outcome]{
		Name:        "rateReview",
		Description: "Overrule a grade: again is wrong, good is right.",
		Draft:       s.draftRating,
		Summary: func(ctx context.Context, r Rating) string {
			summary := words.Say(ctx, "rate.summary", r.Name(ctx))
			if c, err := s.card(ctx, r.Exercise); err == nil {
				return prose.Paragraphs(prose.Blockquote(c.Item.Exercise.Text()), summary)
			}
			return summary
		},
		Replaces: func(newer, older Rating) bool { return newer.Exercise == older.Exercise },
		Commit:   s.commitRating,
	}
}

// Name words the rating.
func (r Rating) Name(ctx context.Context) string { return words.Say(ctx, "rating."+r.Rating) }

func (s *Practice) draftRating(ctx context.Context, r Rating) (Rating, error) {
	quiz, err := s.Quiz(ctx)
	if err != nil {
		return r, err
	}
	if r.Exercise == "" && len(quiz.Outcomes) == 0 {
		return r, words.Errorf(ctx, kaopu.Invalid, "rate.first")
	}
	unsure := quiz.unsure()
	if r.Exercise == "" && len(unsure) > 1 {
		return r, words.Errorf(ctx, kaopu.Invalid, "rate.which", len(unsure), unsure[0])
	}
	meant := cmp.Or(cmp.Or(unsure...), quiz.lastAnswered())
	if r.Exercise, _, err = quiz.resolve(ctx, cmp.Or(r.Exercise, strconv.Itoa(meant))); err != nil {
		return r, err
	}
	_, r.Version, err = s.attempted(ctx, r)
	return r, err
}

// attempted returns the card that a rating is for, and its version.
func (s *Practice) attempted(ctx context.Context, r Rating) (c card, version string, err error) {
	if c, err = s.card(ctx, r.Exercise); err != nil {
		return c, "", err
	}
	if version, err = s.version(ctx, r.Exercise, r.Version); err == nil && version == Unattempted {
		err = words.Errorf(ctx, kaopu.Invalid, "rate.first")
	}
	return c, version, err
}

func (s *Practice) commitRating(ctx context.Context, tx kaopu.Tx, r Rating) (Outcome, error) {
	c, version, err := s.attempted(ctx, r)
	if err != nil {
		return Outcome{}, err
	}
	rating, grade := fsrs.Rating(slices.Index(ratings, r.Rating)), exercise.Grade{Verdict: exercise.Right}
	if rating == fsrs.Again {
		grade.Verdict = exercise.Wrong
	}
	_, err = tx.Exec(ctx, "UPDATE study_attempts SET verdict = $1 WHERE"+store.Mine+
		"AND seq = (SELECT MAX(seq) FROM study_attempts WHERE"+store.Mine+"AND exercise = $2)", string(grade.Verdict), c.Item.Exercise.ID)
	if err != nil {
		return Outcome{}, err
	}
	c.review(rating, c.Memory.Reviewed.In(kaopu.CallerOf(ctx).Now().Location()))
	return c.outcome(grade, "", version).under(r.Exercise), s.save(ctx, tx, c)
}
