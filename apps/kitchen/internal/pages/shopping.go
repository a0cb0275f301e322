package pages

import (
	"net/http"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/input"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/list"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/shopping"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/wording"
)

type shoppingPage struct {
	shopping.List
	// Aisles keep a ticked item in its place, so that nothing moves under a finger.
	Aisles       []shopping.Aisle
	Ticked       []shopping.Item
	Systems      []amount.System
	Text, Caveat string
}

func (s site) shoppingPage(r *http.Request) (any, error) {
	speaker := wording.For(r.Context())
	toBuy, err := s.Shopping.List(r.Context(), input.Period{})
	return shoppingPage{
		List: toBuy, Aisles: shopping.ByAisle(speaker, toBuy.Items), Systems: amount.Systems,
		// What is to be checked has a lot at home already, so it is not put away again.
		Ticked: list.Filter(toBuy.Items, func(item shopping.Item) bool { return item.Ticked && !item.Check }),
		Text:   toBuy.PlainText(speaker), Caveat: toBuy.Status.Caveat(speaker),
	}, err
}
