package pdf

import "testing"

func TestAPageIsCutWhereABookmarkedSectionBegins(t *testing.T) {
	const page = "End of arrays, on to 切片 概念.\n7.2.1  切片 概念\nA slice is a view."
	if before, after := cutAtTitle(page, "切片概念"); before != "End of arrays, on to 切片 概念.\n" || after != "A slice is a view." {
		t.Errorf("got %q and %q", before, after)
	}
	if before, after := cutAtTitle(page, "Maps"); before != "" || after != page {
		t.Errorf("without the title: %q and %q", before, after)
	}
}
