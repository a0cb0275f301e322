package agentskills_test

import (
	"fmt"
	"log"
	"os"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/agentskills"
)

func ExampleLoad() {
	skills, err := agentskills.Load(os.DirFS("testdata/skills"))
	if err != nil {
		log.Fatal(err)
	}
	desk := &kaopu.Agent{Name: "desk", Tools: []kaopu.Callable{skills}}

	fmt.Println(desk.Name, "can call", skills.Name)
	// Output: desk can call readSkill
}
