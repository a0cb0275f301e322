package eval_test

import (
	"encoding/xml"
	"fmt"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/eval"
)

// reportOn runs a case for each name, in which the model says what follows the name.
func reportOn(t *testing.T, namesAndAnswers ...string) eval.Report {
	var cases []eval.Case
	for i := 0; i < len(namesAndAnswers); i += 2 {
		c := caseOf(t, fmt.Sprintf(`{ask: Hi, model: [{say: %q}], expect: {expectedSignals: [right]}}`, namesAndAnswers[i+1]))[0]
		c.Name = namesAndAnswers[i]
		cases = append(cases, c)
	}
	return run(t, runnerOn(t, nil), cases)
}

func TestJUnitCountsAndEscapes(t *testing.T) {
	data, err := reportOn(t, "a", "right", "<b>", "wrong & \x01 ]]>").JUnit()
	var parsed struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
		Cases    []struct {
			Name    string `xml:"name,attr"`
			Failure string `xml:"failure"`
		} `xml:"testsuite>testcase"`
	}
	if err == nil {
		err = xml.Unmarshal(data, &parsed)
	}
	if err != nil || parsed.Tests != 2 || parsed.Failures != 1 || parsed.Cases[1].Name != "<b>" || !strings.Contains(parsed.Cases[1].Failure, "wrong &") {
		t.Errorf("%v\n%s", err, data)
	}
}

func TestTwoReportsAreCompared(t *testing.T) {
	data, err := reportOn(t, "same", "right", "broke", "right", "fixed", "wrong", "dropped", "right").JSON()
	if err != nil {
		t.Fatal(err)
	}
	before, err := eval.ParseReport(data)
	if err != nil {
		t.Fatal(err)
	}
	c := eval.Compare(before, reportOn(t, "added", "right", "fixed", "right", "broke", "wrong", "same", "right"))
	var order []string
	for _, change := range c.Changes {
		if order = append(order, string(change.Shift)); change.Case != "shop/"+string(change.Shift) {
			t.Errorf("%s is %s", change.Case, change.Shift)
		}
	}
	if fmt.Sprint(order) != "[broke fixed added dropped]" || c.Same != 1 || c.Broke != 1 {
		t.Errorf("%s", c)
	}
	if _, err := eval.ParseReport([]byte(`{"keyword":{}}`)); err == nil {
		t.Error("other JSON is read as a report")
	}
}
