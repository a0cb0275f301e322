package intent_test

import (
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kaopu-go/kaopu/apps/study/internal/intent"
	"github.com/kaopu-go/kaopu/civil"
)

var today = civil.Date{Year: 2027, Month: 1, Day: 4}

func on(day int) civil.Date { return civil.Date{Year: 2027, Month: 1, Day: day} }

func TestPlanRequestsGiveGoalAndTiming(t *testing.T) {
	type timing = intent.Timing
	for _, c := range []struct {
		text   string
		topics []string
		want   timing
	}{
		{"用 3 天理解 Mastra Agent、Tool 和 Workflow", []string{"Mastra Agent", "Tool", "Workflow"}, timing{Days: 3}},
		{"帮我制定一个两周的学习计划，每天半小时", nil, timing{Days: 14, Minutes: 30}},
		{"我想在5天内学完切片和 map，每天1.5小时", []string{"切片", "map"}, timing{Days: 5, Minutes: 90}},
		{"給我一個三天的閉包學習計劃", []string{"閉包"}, timing{Days: 3}},
		{"１０天学完整门课", nil, timing{Days: 10}},
		{"1月20日考试，帮我安排复习，每天一个半小时", nil, timing{Date: on(20), Minutes: 90}},
		{"下周三考试，重点是接口和并发，怎么复习？", []string{"接口", "并发"}, timing{Date: on(13)}},
		{"还有10天就考试了，帮我做个复习计划", nil, timing{Date: on(14)}},
		{"1月20日前学完机器学习", []string{"机器学习"}, timing{Date: on(20)}},
		{"给我一个学习 Workflow 的计划", []string{"Workflow"}, timing{}},
		{"我是新手，做一份闭包的五日学习计划", []string{"闭包"}, timing{Days: 5}},
		{"一周入门并发", []string{"并发"}, timing{Days: 7}},
		{"每天20分钟，用4天把函数学完", []string{"函数"}, timing{Days: 4, Minutes: 20}},
		{"帮我制定学习 Go 的计划", []string{"Go"}, timing{}},
		{"用 3 天学第 7 章到第 9 章", []string{"第 7 章到第 9 章"}, timing{Days: 3}},
		{"Plan my revision, exam next Friday", nil, timing{Date: on(15)}},
		{"study plan: pointers, errors (4 days)", []string{"pointers", "errors"}, timing{Days: 4}},
		{"2月30日考试，帮我安排复习", nil, timing{BadDate: true}},
		{"Understand Mastra agents, tools and workflows in 3 days", []string{"Mastra agents", "tools", "workflows"}, timing{Days: 3}},
		{"Make me a 5-day plan for maps and pointers, 30 minutes a day", []string{"maps", "pointers"}, timing{Days: 5, Minutes: 30}},
		{"Can you create a study plan for the whole course in two weeks?", nil, timing{Days: 14}},
		{"My exam is on January 20. Help me prepare, an hour a day", nil, timing{Date: on(20), Minutes: 60}},
		{"I have 4 days to learn generics", []string{"generics"}, timing{Days: 4}},
		{"how can I learn machine learning in a week?", []string{"machine learning"}, timing{Days: 7}},
	} {
		m := intent.Parse(c.text, today)
		if m.Kind != intent.Plan || m.Timing != c.want {
			t.Errorf("%s: got %+v, want a plan with %+v", c.text, m, c.want)
		}
		for _, goal := range []string{m.Subject, c.text} {
			if got := intent.Topics(goal, today); !slices.Equal(got, c.topics) {
				t.Errorf("topics of %q: got %q, want %q", goal, got, c.topics)
			}
		}
	}
}

func TestChaptersAreReadAsRanges(t *testing.T) {
	for topic, want := range map[string][2]int{"第7章": {7, 7}, "第七章到第九章": {7, 9}, "7-9 章": {7, 9}, "前三课": {1, 3}, "Chapters 2 to 4": {2, 4}, "first two lessons": {1, 2}} {
		if from, to, ok := intent.Chapters(topic); !ok || [2]int{from, to} != want {
			t.Errorf("%s: got %d to %d", topic, from, to)
		}
	}
	if _, _, ok := intent.Chapters("第三方包"); ok {
		t.Error("a topic was taken for a chapter")
	}
}

func TestCommandsAreRecognised(t *testing.T) {
	type m = intent.Message
	for text, want := range map[string]m{
		"给我 Workflow 练习题":                          {Kind: intent.Exercise, Subject: "Workflow"},
		"出三道关于切片的选择题，难一点":                          {Kind: intent.Exercise, Subject: "切片", Count: 3, Form: "choice", Difficulty: "hard"},
		"来5道简单的map题":                               {Kind: intent.Exercise, Subject: "map", Count: 5, Difficulty: "easy"},
		"给我几道排序的练习题":                               {Kind: intent.Exercise, Subject: "排序"},
		"关于闭包给我出两道题":                               {Kind: intent.Exercise, Subject: "闭包", Count: 2},
		"能给我出几道接口的题吗？":                             {Kind: intent.Exercise, Subject: "接口"},
		"给我五道关于闭包的难题":                              {Kind: intent.Exercise, Subject: "闭包", Count: 5, Difficulty: "hard"},
		"考考我接口":                                    {Kind: intent.Exercise, Subject: "接口"},
		"我刚学完切片，给我出点题吧":                            {Kind: intent.Exercise, Subject: "切片"},
		"Looks good, start this plan":              {Kind: intent.Start},
		"第一天学完了，继续":                                {Kind: intent.Done, Day: 1},
		"给我练习题，关于接口的，难一点":                          {Kind: intent.Exercise, Subject: "接口", Difficulty: "hard"},
		"测测我对 map 的掌握":                             {Kind: intent.Exercise, Subject: "map"},
		"I need practice with interfaces":          {Kind: intent.Exercise, Subject: "interfaces"},
		"第 7 章讲什么？":                                {Kind: intent.Question, Subject: "第 7 章", Overview: true},
		"summarize the maps chapter":               {Kind: intent.Question, Subject: "maps", Overview: true},
		"我是初学者，请用简单的话解释闭包":                         {Kind: intent.Question, Subject: "解释闭包"},
		"what should I learn first?":               {Kind: intent.Outline},
		"再来一题":                                     {Kind: intent.Exercise, Count: 1},
		"再来几道":                                     {Kind: intent.Exercise},
		"难一点的":                                     {Kind: intent.Exercise, Difficulty: "hard"},
		"Give me five hard exercises on maps":      {Kind: intent.Exercise, Subject: "maps", Count: 5, Difficulty: "hard"},
		"give me some Workflow practice questions": {Kind: intent.Exercise, Subject: "Workflow"},
		"Could you quiz me on pointers?":           {Kind: intent.Exercise, Subject: "pointers"},
		"3 multiple-choice questions about select": {Kind: intent.Exercise, Subject: "select", Count: 3, Form: "choice"},
		"继续上一轮计划":                                  {Kind: intent.Continue},
		"繼續上一輪計劃。":                                 {Kind: intent.Continue},
		"Continue my previous plan":                {Kind: intent.Continue},
		"开始这个计划":                                   {Kind: intent.Start},
		"明天开始":                                     {Kind: intent.Start, Timing: intent.Timing{Date: on(5)}},
		"改成5天":                                     {Kind: intent.Revise, Timing: intent.Timing{Days: 5}},
		"每天只有20分钟":                                 {Kind: intent.Revise, Timing: intent.Timing{Minutes: 20}},
		"make it 10 days":                          {Kind: intent.Revise, Timing: intent.Timing{Days: 10}},
		"第一天学完了":                                   {Kind: intent.Done, Day: 1},
		"今天的任务完成了！":                                {Kind: intent.Done},
		"I finished day 2":                         {Kind: intent.Done, Day: 2},
		"I've finished the first day":              {Kind: intent.Done, Day: 1},
		"第二天学什么？":                                  {Kind: intent.ShowDay, Day: 2},
		"昨天没学，帮我重新安排":                              {Kind: intent.Replan},
		"I missed two days, please replan":         {Kind: intent.Replan},
		"重新安排成4天":                                  {Kind: intent.Replan, Timing: intent.Timing{Days: 4}},
		"今天学什么":                                    {Kind: intent.Today},
		"我的学习进度":                                   {Kind: intent.Progress},
		"把计划加到日历":                                  {Kind: intent.Calendar},
		"把学习进度发给 Li@example.com":                   {Kind: intent.Mail, Subject: "Li@example.com", Address: "Li@example.com"},
		"Email my progress report to a@b.org.":     {Kind: intent.Mail, Subject: "a@b.org", Address: "a@b.org"},
		"删除我的学习记录":                                 {Kind: intent.Delete},
		"Delete all my study records":              {Kind: intent.Delete},
		"来一套模拟考试":                                  {Kind: intent.MockExam},
		"删除课程 go":                                  {Kind: intent.Remove, Subject: "go"},
		"切换到 way-to-go 课程":                         {Kind: intent.Choose, Subject: "way-to-go"},
		"记住，我每天只有 30 分钟":                           {Kind: intent.Remember, Subject: "我每天只有 30 分钟"},
		"Forget that I like hard exercises":        {Kind: intent.Forget, Subject: "I like hard exercises"},
		"这门课讲什么？":                                  {Kind: intent.Outline},
		"再详细点":                                     {Kind: intent.More},
		"能举个例子吗？":                                  {Kind: intent.Example},
		"你好！":                                      {Kind: intent.Greeting},
		"确认":                                       {Kind: intent.Confirm},
		"这题太简单了":                                   {Kind: intent.Rate, Rating: "easy"},
		"？？？":                                      {Kind: intent.Unclear},
	} {
		if got := intent.Parse(text, today); got != want {
			t.Errorf("%s: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAQuestionMayUseACommandsWords(t *testing.T) {
	for _, text := range []string{
		"怎么删除 map 里的元素", "删除切片里的记录", "Go 怎么发邮件", "写程序发邮件给用户", "我学了三天还是不懂闭包",
		"练习 7.1 怎么做", "这道题是什么意思呀老师", "给我讲讲这个问题", "给我解释一下主题", "执行计划是什么", "怎么做测试计划",
		"三天后过期的 token 怎么理解", "记住这些关键字有什么技巧？", "忘记关闭文件会怎样", "忘记关闭通道导致死锁", "第一天学完了？",
		"日历控件怎么写", "如何显示下载进度", "下个月去成都玩三天，帮我做个旅行计划", "一天有多少秒，学习 time 包时看到的",
		"How do I test a handler?", "what is a query plan", "make a test plan for my API", "test my handler",
		"How do I delete my records from a map?", "I spent two days learning maps and still get a panic",
		"best practice for errors", "Is this exercise about pointers?", "how much exercise do adults need",
		"schedule a job every 3 days", "forget to close a channel and it hangs", "send a report struct over a channel",
		"How long does a session last, 30 minutes?", "remember to close the body?",
		"cache the result for 2 days and review it later", "练习 Go 有什么好网站", "循环里遇到错误，继续",
	} {
		if got := intent.Parse(text, today); got.Kind != intent.Question {
			t.Errorf("%s: taken for %+v", text, got)
		}
	}
}

func TestRepliesAreToldFromQuestions(t *testing.T) {
	type r = []intent.Reply
	for text, want := range map[string]r{
		"Ｂ":                 {{Text: "Ｂ", Letters: 1, Plain: true}},
		"选 c。":              {{Text: "c", Letters: 1, Plain: true}},
		"B A C":             {{Text: "B A C", Letters: 3, Plain: true}},
		"答案是 nil":           {{Text: "nil"}},
		"defer":             {{Text: "defer", Plain: true}},
		"3.14":              {{Text: "3.14", Plain: true}},
		"2":                 {{Text: "2", Plain: true}},
		"第二题选B":             {{Number: 2, Text: "B", Letters: 1}},
		"1B 2C":             {{Number: 1, Text: "B", Letters: 1}, {Number: 2, Text: "C", Letters: 1}},
		"1. B\n2. 切片 3 不知道": {{Number: 1, Text: "B", Letters: 1}, {Number: 2, Text: "切片"}, {Number: 3}},
		"Q2: int32":         {{Number: 2, Text: "int32"}},
		"不知道":               {{}},
		"切片是什么":             nil,
		"2 个协程怎么通信":         nil,
		"what is a map":     nil,
	} {
		if got := intent.Replies(text, 5); !reflect.DeepEqual(got, want) {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func TestAnyTextCanBeRead(t *testing.T) {
	pieces := []string{"第", "1", "天", " ", "学完", "每天", "半小时", "考试", "明天", "题", "B", "。", "\xff", "İ", "\x01", "days", "plan", "2.", "\n", "前"}
	rapid.Check(t, func(t *rapid.T) {
		text := ""
		for _, piece := range rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 10).Draw(t, "pieces") {
			text += piece
		}
		if m := intent.Parse(text, today); m.Kind == "" || m.Days < 0 || m.Minutes < 0 {
			t.Fatalf("%q: %+v", text, m)
		}
		if slices.Contains(intent.Topics(text, today), "") {
			t.Fatalf("%q has an empty topic", text)
		}
		intent.Replies(text, 5)
	})
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		intent.Parse("切片和数组有什么区别？", today)
	}
}
