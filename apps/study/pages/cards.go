package pages

import (
	"net/http"

	"github.com/kaopu-go/kaopu/apps/study/internal/practice"
)

type cardsPage struct {
	practice.CardList
	Query string
	// Blank fills the form for a new card.
	Blank practice.Card
}

func (s site) cards(r *http.Request) (any, error) {
	l, err := view(r, s.Practice.ListCards)
	return cardsPage{CardList: l, Query: r.FormValue("query")}, err
}
