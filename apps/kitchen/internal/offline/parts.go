package offline

import "slices"

// readInParts reads a message that both changes a saved meal and is about the pantry or the list as two messages, since a
// sense may take either half for the other's reason. It reports false for any other message.
func readInParts(whole *reading) (*reading, bool, error) {
	asks := func(kinds ...string) func(clause) bool {
		return func(c clause) bool { return c.is(kinds...) && exact(c) && c.cued(cueAct, cueDrop) && c.filled != nil }
	}
	meal := slices.IndexFunc(whole.asRead, func(c clause) bool {
		return asks("replace", "replace-all", "move", "exchange", "cancel", "later", "earlier")(c) && whole.savedOn(c.days(), "") != nil
	})
	goods := slices.IndexFunc(whole.asRead, asks("to-buy", "unlist", "bought"))
	if meal < 0 || goods < 0 || whole.asRead[max(meal, goods)].runsOn() {
		return nil, false, nil
	}
	cut := whole.asRead[max(meal, goods)-1].End
	both := whole.clone()
	for _, c := range []clause{whole.asRead[min(meal, goods)], whole.asRead[max(meal, goods)]} {
		half := whole.Original(0, cut)
		if c.Start >= cut {
			half = whole.Original(cut, len(whole.Text))
		}
		r, err := readTwice(newReading(half, whole.situation))
		if err != nil || !r.drafts() {
			return whole, true, notUnderstood(c)
		}
		both.calls, both.text = append(both.calls, r.calls...), append(both.text, r.text...)
	}
	return both, true, nil
}
