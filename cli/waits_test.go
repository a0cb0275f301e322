package cli_test

import (
	"context"
	"regexp"
	"testing"

	"github.com/kaopu-go/kaopu"
)

func TestCommandsBringAWorkflowItsAnswerItsApprovalAndItsSignal(t *testing.T) {
	type item struct {
		Name string `json:"name"`
	}
	refund := &kaopu.Action[item, item, item]{Name: "refund",
		Draft:    func(_ context.Context, in item) (item, error) { return in, nil },
		Approval: func(context.Context, item) kaopu.Approval { return kaopu.Approval{Role: "manager"} },
		Commit:   func(_ context.Context, _ kaopu.Tx, c item) (item, error) { return c, nil }}
	arrived := &kaopu.Signal[item]{Name: "arrived"}
	i := newInstallation(t, refund, arrived, &kaopu.Workflow[struct{}, kaopu.Draft]{Name: "return",
		Steps: []kaopu.Step{{Name: "ask"}, {Name: "wait"}, {Name: "draft"}},
		Run: func(ctx context.Context, _ struct{}) (none kaopu.Draft, _ error) {
			what, err := kaopu.AskUser[item](ctx, "ask", "What is it?", 0)
			if err != nil {
				return none, err
			}
			if what, err = arrived.Await(ctx, "wait", what.Name, 0); err != nil {
				return none, err
			}
			return kaopu.Do(ctx, "draft", func(ctx context.Context) (kaopu.Draft, error) { return refund.Propose(ctx, *what) })
		}})
	i.prints("workflow return", "demo answer")
	answer := regexp.MustCompile(`answer \S+`).FindString(i.prints("questions", "What is it"))
	i.refuses(answer+` {"name":1}`, "does not fit")
	i.prints(answer+` {"name":"kettle"}`, "Answered")
	i.prints(`signal arrived kettle {"name":"dented"}`, "Sent")

	i.prints("drafts --inbox", "none")
	row := regexp.MustCompile(`(\S+) +(\S+) +refund +me +manager`).FindStringSubmatch(i.prints("drafts --inbox --user mia --role manager", "dented"))
	confirm := "confirm " + row[1] + " --hash " + row[2]
	i.refuses(confirm, "someone else")
	i.prints(confirm+" --user mia --role manager", "Confirmed")
}
