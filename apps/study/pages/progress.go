package pages

import (
	"context"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/apps/study/internal/chat"
	"github.com/kaopu-go/kaopu/apps/study/internal/progress"
	"github.com/kaopu-go/kaopu/apps/study/internal/prose"
	"github.com/kaopu-go/kaopu/web"
)

type progressView struct {
	progress.Report
	// Score is the share of right answers, in per cent.
	Score      int
	OffersMail bool
}

func viewOf(p progress.Report) progressView {
	return progressView{Report: p, Score: (100*p.Right + p.Answered/2) / max(p.Answered, 1)}
}

// Answers charts each day's right and other answers, under the given names.
func (v progressView) Answers(title, right, other string) web.Chart {
	return v.chart(title,
		v.series(right, func(d progress.Day) int { return d.Right }),
		v.series(other, func(d progress.Day) int { return d.Answered - d.Right }))
}

// Minutes charts the planned time of the days that were finished.
func (v progressView) Minutes(title string) web.Chart {
	return v.chart(title, v.series(title, func(d progress.Day) int { return d.Minutes }))
}

func (v progressView) series(name string, value func(progress.Day) int) web.Series {
	s := web.Series{Name: name}
	for _, d := range v.Days {
		s.Values = append(s.Values, float64(value(d)))
	}
	return s
}

func (v progressView) chart(title string, series ...web.Series) web.Chart {
	c := web.Chart{Title: title, Series: series}
	for _, d := range v.Days {
		_, monthAndDay, _ := strings.Cut(d.Date, "-")
		c.Labels = append(c.Labels, monthAndDay)
	}
	return c
}

func (s site) progress(r *http.Request) (any, error) {
	p, err := view(r, s.Progress.StudyProgress)
	v := viewOf(p)
	v.OffersMail = s.offers(r.Context(), "mailProgress")
	return v, err
}

func progressCard(_ context.Context, data kaopu.JSON) (any, error) {
	var p progress.Report
	err := json.Unmarshal(data, &p)
	return viewOf(p), err
}

type fileView struct {
	Name string
	URL  template.URL
}

// fileCard links to the very file of the answer, which may be of a plan that is stored nowhere else.
func fileCard(_ context.Context, data kaopu.JSON) (any, error) {
	var f prose.File
	err := json.Unmarshal(data, &f)
	return fileView{Name: f.Name, URL: template.URL("data:application/octet-stream;base64," + base64.StdEncoding.EncodeToString([]byte(f.Text)))}, err
}

// trim leaves out the text that cards repeat.
func trim(_ context.Context, answer *kaopu.Result) {
	for _, card := range answer.Cards {
		var repeats struct {
			Echo chat.Echo `json:"echo"`
		}
		if json.Unmarshal(card.Data, &repeats) == nil {
			answer.Text = repeats.Echo.Cut(answer.Text)
		}
	}
}
