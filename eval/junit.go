package eval

import (
	"encoding/xml"
	"math"
	"slices"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Skipped  int `xml:"skipped,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Time    float64       `xml:"time,attr"`
	Failure *junitFailure `xml:"failure"`
	Skipped *struct{}     `xml:"skipped"`
}

type junitFailure struct {
	Type    Cause  `xml:"type,attr"`
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the report as JUnit XML, with a suite for each group.
func (r Report) JUnit() ([]byte, error) {
	var suites []junitSuite
	for _, o := range r.Cases {
		i := slices.IndexFunc(suites, func(s junitSuite) bool { return s.Name == o.Group })
		if i < 0 {
			i, suites = len(suites), append(suites, junitSuite{Name: o.Group})
		}
		suite, c := &suites[i], junitCase{Name: o.Name, Class: o.Group, Time: math.Round(o.Seconds()*1000) / 1000}
		switch o.Status {
		case Failed:
			first := append(o.FirstFailed().Failures, Failure{})[0]
			c.Failure = &junitFailure{first.Cause, first.Message, o.Explain()}
			suite.Failures++
		case Skipped:
			c.Skipped = &struct{}{}
			suite.Skipped++
		}
		suite.Tests++
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(struct {
		XMLName xml.Name `xml:"testsuites"`
		junitCounts
		Suites []junitSuite `xml:"testsuite"`
	}{junitCounts: junitCounts{len(r.Cases), r.Failed, r.Skipped}, Suites: suites}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}
