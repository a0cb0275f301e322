// Package claims holds the kitchen's statements that need evidence.
package claims

import (
	_ "embed"
	"sync"

	"github.com/kaopu-go/kaopu"
)

//go:embed pantry.txt
var pantryList string

var pantryWording = sync.OnceValue(func() func(string) bool { return kaopu.Wording(pantryList) })

// Pantry is the claim that something is, or is not, at home. Its replacement
// holds both when the pantry was not read and when reading it failed.
var Pantry = &kaopu.Claim{
	Name: "pantry",
	Made: func(sentence string) bool { return pantryWording()(sentence) },
	Instead: kaopu.Text{
		ZH: "我这次没有读到家里的库存，所以不确定家里有什么。",
		EN: "I don't have a current reading of your pantry, so I can't say what is at home.",
	},
}
