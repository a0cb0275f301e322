package request_test

import (
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/request"
)

const headline = "明天两个人吃饭，尽量用家里的食材，不要花生"

// With -benchtime 1x this is the cost of the first message, which compiles the grammar that it needs.
func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		request.Parse(headline, wednesday)
	}
}

func BenchmarkParseLong(b *testing.B) {
	text := strings.Repeat(headline+"。 no onions or garlic for my wife and me on Friday. ", 16)
	for b.Loop() {
		request.Parse(text, wednesday)
	}
}
