package memory_test

import (
	"testing"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/memory"
)

func TestBareAnswersShowNoLanguage(t *testing.T) {
	for question, want := range map[string]bool{
		"1.C 2.B 3.B": false, "1. a 2. b 3. c": false, "A B C": false, "1. ATP 2. DNA": false, "3 + 4 = 7": false, "ok": false,
		"Am I ready?": true, "explain number 2": true, "第一题选 C": true, "что это такое": true,
	} {
		if got := memory.HasLanguage(&core.Start{Question: question}); got != want {
			t.Errorf("%q: got %t", question, got)
		}
	}
}
