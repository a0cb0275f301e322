package docx

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/kaopu-go/kaopu/knowledge/internal/notation"
)

// A setting is an element such as <w:vanish/> or <w:numId w:val="3"/>. A nil one is absent.
type setting struct {
	Value string `xml:"val,attr"`
}

func (s *setting) text() string {
	if s == nil {
		return ""
	}
	return s.Value
}

func (s *setting) on() bool {
	return s != nil && s.Value != "0" && s.Value != "false" && s.Value != "off"
}

func (s *setting) number(otherwise int) int {
	if n, err := strconv.ParseInt(s.text(), 10, 24); err == nil && n >= 0 {
		return int(n)
	}
	return otherwise
}

type paragraphFormat struct {
	Style   *setting `xml:"pStyle"`
	List    *setting `xml:"numPr>numId"`
	Level   *setting `xml:"numPr>ilvl"`
	Deleted *setting `xml:"rPr>del"`
}

type runFormat struct {
	Style        *setting `xml:"rStyle"`
	Shift        *setting `xml:"vertAlign"`
	Position     *setting `xml:"position"`
	Hidden       *setting `xml:"vanish"`
	Strike       *setting `xml:"strike"`
	DoubleStrike *setting `xml:"dstrike"`
	Font         struct {
		Name string `xml:"ascii,attr"`
	} `xml:"rFonts"`
}

// over returns f with what it leaves open taken from base.
func (f runFormat) over(base runFormat) runFormat {
	f.Shift, f.Hidden = cmp.Or(f.Shift, base.Shift), cmp.Or(f.Hidden, base.Hidden)
	f.Strike, f.DoubleStrike = cmp.Or(f.Strike, base.Strike), cmp.Or(f.DoubleStrike, base.DoubleStrike)
	f.Font, f.Position = cmp.Or(f.Font, base.Font), cmp.Or(f.Position, base.Position)
	return f
}

// script returns "sup" or "sub" for text that is an exponent or an index, or is raised or lowered as one is.
func (f runFormat) script(text string) string {
	// Word also shifts whole sentences, and nudges text by a point to line it up with a picture.
	const leastHalfPoints, longest = 3, 12
	if shift := f.Shift.text(); shift == "superscript" || shift == "subscript" {
		return shift[:3]
	}
	number, inPoints := strings.CutSuffix(f.Position.text(), "pt")
	rise, _ := strconv.ParseFloat(number, 64)
	if inPoints {
		rise *= 2
	}
	switch {
	case len(text) > longest:
	case rise >= leastHalfPoints:
		return "sup"
	case rise <= -leastHalfPoints:
		return "sub"
	}
	return ""
}

type style struct {
	ID        string          `xml:"styleId,attr"`
	Name      *setting        `xml:"name"`
	Base      *setting        `xml:"basedOn"`
	Paragraph paragraphFormat `xml:"pPr"`
	Run       runFormat       `xml:"rPr"`
	// heading is from 1 to 6 for the style of a heading.
	heading int
}

type styleSheet struct {
	Styles []style `xml:"style"`
}

// resolve returns the styles by ID, each with what it inherits.
func (sheet styleSheet) resolve() map[string]style {
	const longestChain = 10
	declared, resolved := map[string]style{}, map[string]style{}
	for _, s := range sheet.Styles {
		s.heading = headingLevel(s.Name.text())
		declared[s.ID] = s
	}
	for id, s := range declared {
		base := s
		for range longestChain {
			base = declared[base.Base.text()]
			s.Run = s.Run.over(base.Run)
			s.Paragraph.List, s.Paragraph.Level = cmp.Or(s.Paragraph.List, base.Paragraph.List), cmp.Or(s.Paragraph.Level, base.Paragraph.Level)
		}
		resolved[id] = s
	}
	return resolved
}

// headingLevel goes by Word's built-in style names, which are English in every locale.
func headingLevel(name string) int {
	name = strings.ToLower(strings.ReplaceAll(name, " ", ""))
	if name == "title" {
		return 1
	}
	if digits, ok := strings.CutPrefix(name, "heading"); ok {
		level, _ := strconv.Atoi(digits) // Any other ending gives zero, which is no heading.
		return min(max(level, 0), 6)
	}
	return 0
}

const levels = 9

type listLevel struct {
	Index  string   `xml:"ilvl,attr"`
	Start  *setting `xml:"start"`
	Format *setting `xml:"numFmt"`
	Label  *setting `xml:"lvlText"`
}

type numberingPart struct {
	Definitions []struct {
		ID     string      `xml:"abstractNumId,attr"`
		Levels []listLevel `xml:"lvl"`
	} `xml:"abstractNum"`
	Lists []struct {
		ID         string   `xml:"numId,attr"`
		Definition *setting `xml:"abstractNumId"`
		Overrides  []struct {
			Index string     `xml:"ilvl,attr"`
			Start *setting   `xml:"startOverride"`
			Level *listLevel `xml:"lvl"`
		} `xml:"lvlOverride"`
	} `xml:"num"`
}

// A list numbers paragraphs as Word does.
type list struct {
	levels [levels]*listLevel
	// counts says how many items each level has had. Lists of one definition share it, unless one restarts.
	counts *[levels]int
}

func levelIndex(text string, otherwise int) int {
	return min((&setting{text}).number(otherwise), levels-1)
}

func (part numberingPart) lists() map[string]*list {
	definitions, lists := map[string]list{}, map[string]*list{}
	for _, d := range part.Definitions {
		l := list{counts: new([levels]int)}
		for i, level := range d.Levels {
			l.levels[levelIndex(level.Index, i)] = &d.Levels[i]
		}
		definitions[d.ID] = l
	}
	for _, n := range part.Lists {
		l, ok := definitions[n.Definition.text()]
		if !ok {
			continue
		}
		for _, o := range n.Overrides {
			i := levelIndex(o.Index, 0)
			level := *cmp.Or(o.Level, l.levels[i], &listLevel{})
			if o.Start != nil {
				level.Start, l.counts = o.Start, new([levels]int)
			}
			l.levels[i] = &level
		}
		lists[n.ID] = &l
	}
	return lists
}

// counterStyles maps Word's number formats to those of [notation.Counter].
var counterStyles = map[string]string{
	"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I", "decimalEnclosedCircle": "①", "decimalEnclosedCircleChinese": "①",
	"chineseCounting": "一", "chineseCountingThousand": "一", "japaneseCounting": "一", "taiwaneseCounting": "一", "taiwaneseCountingThousand": "一",
}

// next counts an item, and returns its label, such as "3." or "2.1" or "(b)". A bullet has none.
func (l *list) next(level int) string {
	const longestLabel = 100
	if l == nil || l.levels[level] == nil {
		return ""
	}
	for above := range level {
		l.counts[above] = max(l.counts[above], 1)
	}
	l.counts[level]++
	clear(l.counts[level+1:])
	if format := l.levels[level].Format.text(); format == "bullet" || format == "none" {
		return ""
	}
	label := cmp.Or(l.levels[level].Label.text(), "%"+strconv.Itoa(level+1)+".")
	if len(label) > longestLabel {
		return ""
	}
	for i, definition := range l.levels[:level+1] {
		if definition != nil {
			number := notation.Counter(definition.Start.number(1)+l.counts[i]-1, counterStyles[definition.Format.text()])
			label = strings.ReplaceAll(label, "%"+strconv.Itoa(i+1), number)
		}
	}
	return label
}
