package text

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/siongui/gojianfan"
	"golang.org/x/text/encoding/simplifiedchinese"
)

// variants lists the characters that the library's table lacks, each followed by its Simplified form.
//
//go:embed variants.txt
var variants string

// The main block of Chinese characters.
const firstHan, lastHan = 0x4e00, 0x9fff

// Simplified returns the Simplified form of a Chinese character, and any other character as it is.
func Simplified(r rune) rune {
	if r < firstHan || r > lastHan {
		return r
	}
	return rune(simplified()[r-firstHan])
}

var simplified = sync.OnceValue(func() *[lastHan - firstHan + 1]uint16 {
	table := new([lastHan - firstHan + 1]uint16)
	for i := range table {
		table[i] = uint16(firstHan + i)
	}
	set := func(from, to rune) {
		if firstHan <= min(from, to) && max(from, to) <= lastHan {
			table[from-firstHan] = uint16(to)
		}
	}
	to := []rune(gojianfan.ChS)
	gbk := simplifiedchinese.GBK.NewEncoder()
	for i, from := range []rune(gojianfan.ChT) {
		// The library also changes some characters that are Simplified already: those of GB 2312, such as 案.
		if code, _ := gbk.String(string(from)); len(code) != 2 || code[0] < 0xb0 || code[0] > 0xf7 || code[1] < 0xa1 {
			set(from, to[i])
		}
	}
	for pair := range strings.FieldsSeq(variants) {
		runes := []rune(pair)
		set(runes[0], runes[1])
	}
	// Where a form has itself a simpler form, go on to that one, so that folding twice changes nothing.
	for i, r := range table {
		table[i] = table[r-firstHan]
	}
	return table
})
