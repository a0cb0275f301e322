package stock_test

import (
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
	"github.com/kaopu-go/kaopu/apps/kitchen/internal/stock"
	"github.com/kaopu-go/kaopu/civil"
)

// What is needed is what leaves the pantry plus what is bought, exactly, and no expired lot gives anything.
func TestNothingIsLostOrCountedTwice(t *testing.T) {
	random, day := rand.New(rand.NewPCG(1, 2)), civil.Date{Year: 2027, Month: 3, Day: 1}
	some := func() amount.Amount {
		return amount.New(big.NewRat(1+random.Int64N(900), 1+random.Int64N(7)), []amount.Unit{amount.Gram, amount.Piece}[random.IntN(2)])
	}
	add := func(sum *big.Rat, a amount.Amount) {
		if grams, ok := a.In(amount.Gram, big.NewRat(int64(stock.KindOf("tomato").Food.Grams), 1)); ok && grams.Known() {
			sum.Add(sum, grams.Rat())
		}
	}
	for round := range 200 {
		var had, needed, left, bought, spoiled, spoiledLeft big.Rat
		var lots []stock.Lot
		var needs []stock.Need
		for range 1 + random.IntN(4) {
			lot, need := stock.Lot{Food: "西红柿", Amount: some(), Expires: day.AddDays(random.IntN(5) - 1)}, stock.Need{Food: "tomatoes", Amount: some()}
			lots, needs = append(lots, lot), append(needs, need)
			add(&had, lot.Amount)
			add(&needed, need.Amount)
			if lot.Expired(day) {
				add(&spoiled, lot.Amount)
			}
		}
		ledger := stock.NewLedger(lots)
		for _, line := range stock.Shopping(ledger.TakeAll(needs, day)) {
			for _, a := range line.Amounts {
				add(&bought, a)
			}
		}
		for _, lot := range ledger.Lots() {
			if add(&left, lot.Amount); lot.Expired(day) {
				add(&spoiledLeft, lot.Amount)
			}
		}
		if got := had.Add(had.Sub(&had, &left), &bought); got.Cmp(&needed) != 0 || spoiled.Cmp(&spoiledLeft) != 0 {
			t.Fatalf("round %d: needs %v of lots %v came to %s g, want %s g", round, needs, lots, got, &needed)
		}
	}
}

func TestARecipeUsesAnyKindUnlessItAsksForOne(t *testing.T) {
	day := civil.Date{Year: 2027, Month: 3, Day: 1}
	liters := func(n int64) amount.Amount { return amount.New(big.NewRat(n, 1), "l") }
	lots := []stock.Lot{{Food: "whole milk", Amount: liters(1)}, {Food: "脱脂牛奶", Amount: liters(2)}}
	for need, want := range map[string]string{"milk": "3 l", "skimmed milk": "2 l", "全脂牛奶": "1 l", "oat milk": ""} {
		if got := stock.NewLedger(lots).Take(stock.Need{Food: need, Amount: liters(5)}, day).Home.String(); got != want {
			t.Errorf("the pantry covers %q of %s, want %q", got, need, want)
		}
	}
	uses := stock.NewLedger(nil).TakeAll([]stock.Need{{Food: "whole milk", Amount: liters(1)}, {Food: "skim milk", Amount: liters(1)}}, day)
	if lines := stock.Shopping(uses); len(lines) != 2 {
		t.Errorf("two kinds of milk make %d lines to buy", len(lines))
	}
}
