package civil

import "time"

// Parts of the patterns. They match a phrase's plain text, in which "#3" is a number that was spelled in English.
const (
	count    = `(?P<n>#?\d+|[零〇一二两三四五六七八九十百千廿]+|[俩仨]|\ban?\b)(?: of)?`
	short    = `\d{1,2}|[一二三四五六七八九十廿卅]{1,3}`
	nth      = `(?P<day>\d{1,2}(?:st|nd|rd|th)?|#\d{1,2}th)`
	zhWeek   = `(?:周|星期|礼拜)`
	zhDay    = `(?P<weekday>[一二三四五六日天1-7])`
	zhInWeek = zhWeek + `的?` + zhWeek + `?` + zhDay
	enDay    = `(?P<weekday>mon(?:day)?|tue(?:s|sday)?|wed(?:s|nesday|ensday|nsday)?|thu(?:r|rs|rsday)?|fri(?:day)?|sat(?:urday)?|sun(?:day)?)\b`
	enMonth  = `(?P<monthName>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)`
	enYear   = `(?:,? (?:(?P<year>20\d\d)|(?P<relativeYear>this|next|last) year)\b)?`
	tomorrow = `(?:tomm?orr?ow|tomm?orr?o|tomrrow|tomoz|tmrw?|tmw|tmro|2morrow|2moro)`
	workdays = `(?:the )?(?:week|work) ?(?:day|night)s?`
	days     = ` ?(?:天|-? ?days?\b)`
	weeks    = ` ?(?:个?(?:星期|礼拜)|周|-? ?weeks?\b)`
	months   = ` ?(?:个月|-? ?months?\b)`
	later    = `(?:[以之]?后| (?:later|from (?:now|today|tonight))\b)`
	ago      = `(?:[以之]?前| ago\b)`
	coming   = `(?:未来|接下来的?|今后|往后|最近|这|(?:the )?(?:next|coming|following) ) ?`
	recent   = `(?:过去的?|(?:the )?(?:last|past) ) ?`
)

func dateForm(expr string, r resolver) form[resolver] { return form[resolver]{opening(expr), r} }

// dateForms are the ways to name a day or a run of days. A form with no resolver only looks like a date.
var dateForms = []form[resolver]{
	dateForm(`大前天`, daysAway(-3, -3)),
	dateForm(`前天|前晚|(?:the )?(?:day before yesterday|night before last)`, daysAway(-2, -2)),
	dateForm(`昨天|昨日|昨晚|昨夜|昨儿|琴日|yesterday|last night`, daysAway(-1, -1)),
	dateForm(`今天|今日|今晚|今夜|今早|今朝|今儿个?|今个儿?|今中午|今午|today|tonight|tonite|2nite|2night|2day|tonigt|tonght|tn|this (?:evening|morning|afternoon|noon|eve|lunchtime)`, daysAway(0, 0)),
	dateForm(`明天|明日|明晚|明夜|明早|明朝|明儿个?|明个儿?|明中午|明午|听日|听晚|听朝|名天|`+tomorrow, daysAway(1, 1)),
	dateForm(`后天|后日|后晚|后儿个?|(?:the )?(?:day|night|evening) after (?:next|`+tomorrow+`)|overmorrow|the day after(?:[.,;!]|$| (?:for|please|instead))`, daysAway(2, 2)),
	dateForm(`大后天|大后日|大后晚`, daysAway(3, 3)),
	dateForm(`大大后天`, daysAway(4, 4)),
	dateForm(`今明两?[天晚]`, daysAway(0, 1)),
	dateForm(`明后两?[天晚]`, daysAway(1, 2)),
	dateForm(`今明后三?[天晚]|(?:未来|接下来的?|这)几天|(?:the )?next few (?:days|nights)`, daysAway(0, 2)),
	dateForm(`in a fortnight`, daysAway(14, 14)),
	dateForm(`半个?月[以之]?后`, daysAway(15, 15)),

	dateForm(count+days+later+`|过 ?`+count+`天|in `+count+` (?:days?|nights?)(?:'? time)?|`+count+` nights? from (?:now|today|tonight)`, counted(1)),
	dateForm(count+weeks+later+`|in `+count+` weeks?(?:'?s? time)?|`+count+` weeks? today|下`+zhWeek+`的?今天`, counted(7)),
	dateForm(count+months+later+`|in `+count+` months?`, monthsAway(1)),
	dateForm(count+`(?:`+days+`| nights?)`+ago, counted(-1)),
	dateForm(count+weeks+ago, counted(-7)),
	dateForm(count+months+ago, monthsAway(-1)),
	dateForm(coming+count+`(?:`+days+`| nights)`, run(1)),
	dateForm(coming+count+weeks, run(7)),
	dateForm(recent+count+`(?:`+days+`| nights)`, run(-1)),
	dateForm(recent+count+weeks+`|the past week`, run(-7)),

	dateForm(`(?P<bare>`+zhWeek+zhDay+`|(?:this |this coming |the coming |coming )?`+enDay+`)`, nearestWeekday),
	dateForm(`(?:这个?|本|今个?|呢个)`+zhInWeek+`|`+enDay+`,? (?:of )?this week|this week(?:'s|,| on)? `+enDay, weekdayIn(0)),
	dateForm(`下一?个?`+zhInWeek+`|next `+enDay+`|`+enDay+`(?: night| evening)?,? (?:of )?next week|next week(?:'s|,| on)? `+enDay, weekdayIn(1)),
	dateForm(`下下个?`+zhInWeek+`|`+enDay+` (?:of the week )?after next`, weekdayIn(2)),
	dateForm(`上一?个?`+zhInWeek+`|last `+enDay+`|`+enDay+`,? (?:of )?last week|last week(?:'s|,| on)? `+enDay, weekdayIn(-1)),
	dateForm(`上上个?`+zhInWeek+`|`+enDay+` before last`, weekdayIn(-2)),
	dateForm(`(?:这一?个?|本)`+zhWeek+`|(?:this|(?:the )?rest of (?:the|this)|for the) (?:week|wk)`, partOfWeek(0, 0, 6)),
	dateForm(`下一?个?`+zhWeek+`|(?:next|nxt) (?:week|wk)`, partOfWeek(1, 0, 6)),
	dateForm(`下下个?`+zhWeek+`|(?:the )?week after next`, partOfWeek(2, 0, 6)),
	dateForm(`上一?个?`+zhWeek+`|last week`, partOfWeek(-1, 0, 6)),
	dateForm(`上上个?`+zhWeek+`|(?:the )?week before last`, partOfWeek(-2, 0, 6)),
	dateForm(`(?:这个?|本)`+zhWeek+`的?工作日|(?:every |each )?`+workdays+` this week|this week(?:'s)? `+workdays, partOfWeek(0, 0, 4)),
	dateForm(`下个?`+zhWeek+`的?工作日|(?:every |each )?`+workdays+` next week|next week(?:'s)? `+workdays, partOfWeek(1, 0, 4)),
	dateForm(`(?:(?:这个?|本)(?:`+zhWeek+`的?)?)?周末|(?:this |the |this coming )?weekend`, partOfWeek(0, 5, 6)),
	dateForm(`下个?(?:`+zhWeek+`的?)?周末|next weekend`, partOfWeek(1, 5, 6)),
	dateForm(`下下个?(?:`+zhWeek+`的?)?周末|(?:the )?weekend after next`, partOfWeek(2, 5, 6)),
	dateForm(`上个?(?:`+zhWeek+`的?)?周末|last weekend`, partOfWeek(-1, 5, 6)),

	dateForm(`(?P<year>\d{4})[-/.](?P<month>\d{1,2})[-/.](?P<day>\d{1,2})`, monthAndDay),
	dateForm(`(?:(?P<year>\d{4}|[〇零一二三四五六七八九]{4}) ?年 ?|(?P<relativeYear>[今明去])年的?)?(?P<month>`+short+`) ?月 ?(?P<day>`+short+`)(?: ?[日号])?`, monthAndDay),
	dateForm(enMonth+`\.? ?(?:the )?`+nth+`\b`+enYear+`|(?:the )?`+nth+`(?: of)? ?`+enMonth+`\b`+enYear, monthAndDay),
	dateForm(`(?P<month>\d{1,2})\.(?P<day>\d{1,2})[日号晚]`, monthAndDay),
	dateForm(`(?P<either>\d{1,2})/(?P<other>\d{1,2})(?:/(?P<year>20\d\d))?\b[日号]?`, eitherOrder),
	dateForm(`(?P<day>`+short+`) ?号|(?P<day>\d{1,2}|[二三]?十[一二三四五六七八九]|[二三]十)日|(?:the )?(?P<day>[0-3]?\d)(?:st|nd|rd|th)|on the #(?P<day>\d{1,2})th`, nearestMonthDay),
	dateForm(`(?P<inMonth>(?:这个?|本)月的? ?(?P<day>`+short+`) ?[日号]|(?:the )?`+nth+` of this month)`, dayInMonth(0)),
	dateForm(`(?P<inMonth>下个?月的? ?(?P<day>`+short+`) ?[日号]|(?:the )?`+nth+` of next month)`, dayInMonth(1)),
	dateForm(`(?P<inMonth>上个?月的? ?(?P<day>`+short+`) ?[日号]|(?:the )?`+nth+` of last month)`, dayInMonth(-1)),
	dateForm(`(?:这个?|本)?月(?:月?底|最后一天)|(?:the )?(?:end|last day) of (?:the|this) month`, endOfMonth(0)),
	dateForm(`下个?月(?:月?底|最后一天)|(?:the )?(?:end|last day) of next month`, endOfMonth(1)),

	dateForm(`元旦|new year'?s day`, yearly(time.January, 1)),
	dateForm(`情人节|valentine'?s(?: day)?`, yearly(time.February, 14)),
	dateForm(`五一节|劳动节`, yearly(time.May, 1)),
	dateForm(`儿童节`, yearly(time.June, 1)),
	dateForm(`国庆节?`, yearly(time.October, 1)),
	dateForm(`万圣夜|halloween`, yearly(time.October, 31)),
	dateForm(`平安夜|(?:christmas|xmas) eve`, yearly(time.December, 24)),
	dateForm(`圣诞节?|(?:christmas|xmas)(?: day)?`, yearly(time.December, 25)),
	dateForm(`boxing day`, yearly(time.December, 26)),
	dateForm(`跨年夜?|new year'?s eve|nye`, yearly(time.December, 31)),
	dateForm(`除夕|大?年三十`, lunar("2026-02-16", "2027-02-05", "2028-01-25", "2029-02-12", "2030-02-02")),
	dateForm(`春节|(?:大年|正月)初一|(?:chinese|lunar) new year`, lunar("2026-02-17", "2027-02-06", "2028-01-26", "2029-02-13", "2030-02-03")),
	dateForm(`元宵节|正月十五`, lunar("2026-03-03", "2027-02-20", "2028-02-09", "2029-02-27", "2030-02-17")),
	dateForm(`端午节?`, lunar("2026-06-19", "2027-06-09", "2028-05-28", "2029-06-16", "2030-06-05")),
	dateForm(`中秋节?`, lunar("2026-09-25", "2027-09-15", "2028-10-03", "2029-09-22", "2030-09-12")),

	dateForm(`\d+/\d+ ?(?:cups?|tsp|tbsp|lbs?|oz|kg|of\b|teaspoons?|tablespoons?|pounds?|斤|个|杯|勺)|(?:`+short+`)号(?:楼|线|院|房|电池)|[之以然最往]后天|[说聪证透表]明天|[之以目提]前天|[如至]今|一下`, nil),
	dateForm(`\d{1,2}(?:st|nd|rd|th) (?:birthday|anniversary|dish|#1|course|floor|time|grade|trimester|recipe)|sun[ -]dried|(?:the |c'|i |we )(?:sun|mon|sat)\b|sat (?:down|in|on)\b|\d may (?:be|not|come|have|join)\b`, nil),
}

// wholeForms name days only when they are all of a phrase: "the first" and "next month" often mean something else.
var wholeForms = []form[resolver]{
	dateForm(`(?:the )?#(?P<day>\d{1,2})th`, nearestMonthDay),
	dateForm(`now|现在`, daysAway(0, 0)),
	dateForm(`(?:这个?|本)月|this month`, wholeMonth(0)),
	dateForm(`下个?月|next month`, wholeMonth(1)),
	dateForm(`上个?月|last month`, wholeMonth(-1)),
	dateForm(`工作日|week(?:day|night)s`, partOfWeek(0, 0, 4)),
}

// What may stand between two dates, or beside one, to make one mention of them.
var (
	rangeWord = compile(`^ ?(?:晚上?|中午)? ?(?:到|至|~|-|–|—|\.\.|(?:through |thru |up )?to|through|thru|(?:up )?(?:until|till?)) ?$`)
	// lastDay ends "January 7 to 9". What follows it must show that it counts nothing, as it does in "to 9 people".
	lastDay     = compile(`^ ?(?:~|-|–|—|to|through|thru|until|till) ?(\d{1,2})(?:$|[,.;!?](?: |$)| (?:off|free|for|and|with|are|is|i|we|because|please|dinners?|suppers?|lunch(?:es)?|breakfasts?)\b)`)
	listWord    = compile(`^[ ,、/]*(?:and|or|&|和|跟|与|或者?|还有)? ?$`)
	sameDayWord = compile(`^[ ,(]*(?:也?就?是)? ?$`)
	lengthAfter = opening(` ?(?:开始|起),? ?的?(?:连续|连着|安排|做|排)? ?` + count + `(?:天|(?P<weeks>` + weeks + `))|,? for ` + count + ` (?:days|nights|(?P<weeks>weeks?))`)
	lengthFirst = compile(count + `[ -](?:days?|nights?|dinners|(?P<weeks>weeks?))(?: of \w+)?,? (?:starting|beginning)(?: on| from)? $|` + count + ` days from $`)
	shiftFirst  = compile(count + ` (?P<weeks>weeks?) (?:from|on|after) $|(?:the|` + count + `) (?:days?|nights?|evening) (?:after|(?P<back>before)) $`)
	shiftAfter  = opening(`的?(?:后一|第二|(?P<back>前一|头一))[天晚]`)
)
