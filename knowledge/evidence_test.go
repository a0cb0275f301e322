package knowledge_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/kaopu-go/kaopu/knowledge"
)

func (f fixture) evidence(question string) knowledge.Evidence {
	f.t.Helper()
	e, err := f.Evidence(f.ctx, knowledge.Query{Text: question})
	f.check(err)
	return e
}

func TestEvidenceAnswersShortQuestionsAndRefusesOthers(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(lessons)
	for question, want := range map[string]string{
		"切片和数组有什么区别？": "slice.md", "什么是 Workflow": "workflow.md", "请问煮面要不要放盐呀": "trad.md",
		"Could you please explain what ListenAndServe does?": "http.md",
		"Rust 的切片是什么":                                        "", "房贷的长度怎么选": "", "what is this?": "", "怎么办": "", "": "", "how do I bake bread": "",
	} {
		e := f.evidence(question)
		if e.Covered != (want != "") || e.Covered && e.Hits[0].Source != want {
			t.Errorf("%q: covered %v by %q, want %q", question, e.Covered, sources(e.Hits), want)
		}
	}
	if e := f.evidence("Kafka 和房贷的切片"); !slices.Equal(e.Missing, []string{"Kafka", "房贷"}) {
		t.Errorf("missing %q", e.Missing)
	}
}

func TestAQuoteKeepsAStepWithItsCondition(t *testing.T) {
	const frozen = "如果是冷冻的肉：\n\n1. 提前一晚移到冷藏室。\n2. 下锅前擦干表面。"
	padding := strings.Repeat("厨房要保持整洁，用具要及时清洗。", 12) + "\n\n"
	f := newFixture(t, nil)
	f.mirror(files{"a.md": "# 煎肉\n\n" + padding + frozen + "\n\n" + padding})
	hit := f.search(knowledge.Query{Text: "要擦干表面吗"}).Hits[0]
	if !strings.HasPrefix(hit.Quote, frozen) || !strings.Contains(hit.Text, hit.Quote) || hit.Quote == hit.Text {
		t.Errorf("quote: %q", hit.Quote)
	}
}

func TestAskingWhatAThingIsQuotesItsDefinition(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{
		"en.md": "# Queues\n\n## Setup\n\nRun this:\n\n```\n" + strings.Repeat("queue.add(queue)\n", 9) + "```\n\n" +
			"## Background\n\n" + strings.Repeat("People wait in many places. ", 25) + "A queue is a list that serves its oldest item first.",
		"zh.md": "# 栈与队列\n\n## 概念\n\n**栈**（stack）是后进先出的表，而队列先进先出。\n\n" +
			"## push 和 pop 的区别\n\n区别在于方向。两者的区别对栈和队列都成立，栈和队列都有它们。",
		"other.md": "# Stones\n\nGranite is hard.",
	})
	for question, want := range map[string]string{
		"What is a queue?": "A queue is a list", "queues": "A queue is a list",
		"什么是栈": "**栈**", "棧是什麼意思": "**栈**", "栈和队列有什么区别？": "**栈**", "push和pop有什么区别": "区别在于方向",
	} {
		if e := f.evidence(question); !e.Covered || !strings.HasPrefix(e.Hits[0].Quote, want) {
			t.Errorf("%s: %+v", question, e)
		}
	}
}

func TestAQuoteLeavesOutPictures(t *testing.T) {
	const text = "Knead the dough until it is smooth."
	f := newFixture(t, nil)
	for _, picture := range []string{"![](img/a.png?raw=true)", "[![dough](a.png)](big.png)", `<img src="a.png" alt="dough">`} {
		f.mirror(files{"a.md": "# Bread\n\n" + picture + "\n\n" + text + "\n\nIt looks like this:\n\n" + picture})
		if quote := f.evidence("knead dough").Hits[0].Quote; quote != text {
			t.Errorf("quote: %q", quote)
		}
	}
}

func TestCharactersOfAWordAreNotTheWord(t *testing.T) {
	f := newFixture(t, nil)
	f.mirror(files{"a.md": "# 链表\n\n链表的每一块都在堆区，用 `p := next` 沿着链往下走。", "b.md": "# 接口\n\n接口规定方法，这就是答案。"})
	for question, covered := range map[string]bool{"区块链": false, "什么是区块链": false, "链表": true, "介面是什麼": true, ":= 是什么意思": true} {
		if e := f.evidence(question); e.Covered != covered {
			t.Errorf("%s: %+v", question, e)
		}
	}
}

func TestVectorsAnswerAcrossLanguages(t *testing.T) {
	f := newFixture(t, newPets("one"))
	f.mirror(files{"a.md": "A cat purrs.", "b.md": "A dog barks."})
	if e := f.evidence("猫为什么呼噜"); !e.Covered || e.Hits[0].Source != "a.md" {
		t.Errorf("on cats: %+v", e)
	}
	if e := f.evidence("鹦鹉为什么学舌"); e.Covered {
		t.Errorf("on parrots: %+v", e)
	}
}
