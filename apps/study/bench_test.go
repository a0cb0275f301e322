//go:build unix

package study_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"
	"syscall"
	"testing"
	"testing/fstest"
	"time"

	"github.com/kaopu-go/kaopu/apps/study/internal/starter"
)

// longCourse has 2,000 lessons of 50 passages, dealt from the starter's paragraphs.
func longCourse(l *learner) fstest.MapFS {
	names, err := fs.Glob(starter.FS, "zh/*.md")
	l.must(err)
	var headings, paragraphs []string
	for _, name := range names {
		data, err := fs.ReadFile(starter.FS, name)
		l.must(err)
		for paragraph := range strings.SplitSeq(string(data), "\n\n") {
			if heading, ok := strings.CutPrefix(paragraph, "## "); ok {
				headings = append(headings, heading)
			} else if strings.HasSuffix(paragraph, "。") {
				paragraphs = append(paragraphs, paragraph)
			}
		}
	}
	random, course := rand.New(rand.NewPCG(1, 1)), fstest.MapFS{}
	for i := range 2000 {
		lesson := fmt.Appendf(nil, "# %d.%d %s\n", 1+i/20, 1+i%20, headings[random.IntN(len(headings))])
		for j := range 50 {
			lesson = fmt.Appendf(lesson, "\n## %s %d\n\n%s\n", headings[random.IntN(len(headings))], j, paragraphs[random.IntN(len(paragraphs))])
		}
		course[fmt.Sprintf("%04d.md", i)] = &fstest.MapFile{Data: lesson}
	}
	return course
}

// cpuTime returns the user and system time that the process has used.
func cpuTime(l *learner) time.Duration {
	var usage syscall.Rusage
	l.must(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// BenchmarkTurn times whole offline turns, each on a new thread.
func BenchmarkTurn(b *testing.B) {
	for _, course := range []string{"starter", "long"} {
		b.Run(course, func(b *testing.B) {
			l := newLearner(b, nil)
			if course == "long" {
				l.importFS("/courses/long", longCourse(l))
			}
			l.say(threeDays)
			l.say("第一天学完了")
			for _, turn := range [][2]string{
				{"question", "Workflow 和 Agent 有什么区别？"}, {"uncovered", "红烧肉怎么做？"}, {"plan", threeDays}, {"whole-plan", "用 30 天学完整门课程"},
				{"exercises", "给我 Workflow 练习题"}, {"continue", "继续上一轮计划"}, {"progress", "我的进度"},
			} {
				b.Run(turn[0], func(b *testing.B) {
					before := cpuTime(l)
					for b.Loop() {
						l.thread = ""
						l.say(turn[1])
					}
					b.ReportMetric(float64((cpuTime(l)-before).Microseconds())/1000/float64(b.N), "cpu-ms/op")
				})
			}
		})
	}
}
