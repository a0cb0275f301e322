package recipe

import (
	"cmp"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/kaopu-go/kaopu/apps/kitchen/internal/amount"
)

var (
	yieldLead  = pattern(`(?i)^(?:(?:number of |no\.? of )?(?:serves?|servings?(?:\(s\))?|yields?|makes|feeds|portions|for|about|around|approx\w*|roughly|up to|enough|(?:a )?family of)\b|serves|约|大约|[~ .:：(\[-])*`)
	yieldCount = pattern(`(?i)^(` + numberSpan + `)[\s+]*(.*)$`)
	// panSize opens the rest of "1 9-inch pie".
	panSize = pattern(`(?i)^[(x× ]*\d[\d./ x×]*[- ]?(?:in\b|inch|cm|"|”|''|oz|ounce|lb|pound|quart|qt)|^\(?\d+ ?[x×] ?\d`)
	// helpingsLast is the rest of "2 dinner servings" and of "4 x 250g portions".
	helpingsLast = pattern(`(?i)^(?:x ?\d+ ?)?[\pL -]*(?:servings|portions)$`)
	children     = pattern(`(?i)^adults? (?:\+|&|and) (\d+) (?:kids?|child)`)
	yieldPart    = pattern(`(?i)[(,;]| / | or | for `)
)

// readYields reads the ways in which a recipe states its yield, such as ["6", "6 slices"]. A head count in words wins
// over a bare number, and a number that another form shows to count cookies or cups is no head count.
func (d *draft) readYields(yields []string) {
	var bare, made string
	for _, yield := range yields[:min(len(yields), 10)] {
		if len(yield) < 20 && strings.Trim(yield, "0123456789.-– ") == "" {
			bare = cmp.Or(bare, yield)
		} else if d.readYield(yield); d.Servings == 0 && len(yield) <= maxLabelBytes && strings.ContainsFunc(inDigits(yield), unicode.IsNumber) {
			made = cmp.Or(made, yield)
		}
	}
	if d.Servings > 0 {
		return
	}
	d.Yield = cmp.Or(d.Yield, made)
	count := yieldCount().FindStringSubmatch(yieldLead().ReplaceAllString(inDigits(made), ""))
	switch {
	case count == nil || numberOf(count[1]) != numberOf(bare) && !strings.HasPrefix(count[1], bare):
		d.readYield(bare)
		d.defaultOne = bare == "1"
	case bare != "" && numberOf(bare) > 1 && !amount.ParseLine(count[0]+" x").Amount.Unit().Measured() && !strings.Contains(made, "dozen"):
		d.pieces = bare
	}
}

// readYield reads "4", "Serves 4-6", "4 as a main" or "2 人份". "12 cookies" tells no head count.
func (d *draft) readYield(value string) {
	if len(value) > maxFactBytes {
		return
	}
	digits := inDigits(strings.TrimSpace(value))
	if d.readHelpings(digits) || d.readHeadCount(value) {
		return
	}
	// The helpings may follow what is made: "1 pie (8 slices)", "Dinner for 4".
	for _, at := range yieldPart().FindAllStringIndex(digits, -1) {
		part, _, _ := strings.Cut(strings.TrimLeft(digits[at[0]:], "(,;/ "), ")")
		if strings.ContainsFunc(part, unicode.IsLetter) && !containsAny(part, " each", " per ") && d.readHelpings(strings.TrimPrefix(part, "or ")) {
			return
		}
	}
}

// readHelpings reads a yield that opens with a number of people or helpings, and reports whether it did.
func (d *draft) readHelpings(yield string) bool {
	lead := yieldLead().FindString(yield)
	m := yieldCount().FindStringSubmatch(yield[len(lead):])
	if m == nil || strings.HasPrefix(strings.ToLower(m[1]), "a") {
		return false
	}
	rest := strings.TrimPrefix(m[2], "-")
	if (panSize().MatchString(rest) || panSize().MatchString(m[1]+m[2])) && !helpingsLast().MatchString(rest) {
		return false
	}
	helpings := strings.IndexFunc(rest, unicode.IsLetter) != 0 || words().Portions.Prefix(strings.TrimSpace(rest[words().Sizes.Prefix(rest):])) > 0 ||
		strings.Contains(strings.ToLower(lead), "serves") || helpingsLast().MatchString(rest)
	if more := children().FindStringSubmatch(rest); more != nil && numberOf(m[1]) > 0 {
		m[1] = strconv.Itoa(int(numberOf(m[1]) + numberOf(more[1])))
	}
	if helpings {
		d.setServings(m[1])
	}
	return helpings
}

var (
	energy      = pattern(`(?i)(\d[\d.,]*) ?(?:(kj|kilojoules?|千焦)|(m?g\b|%))?`)
	kcal        = pattern(`(?i)(\d[\d.,]*) ?(?:k?cal|千卡|大卡)`)
	calorieLine = pattern(`(?i)(?:calories|kcal|energy|热量|卡路里)[:： ]*\d[\d.,]* ?(?:kj)?|\d[\d.,]* ?(?:k?cal|千卡|大卡)`)
	thousands   = pattern(`^\d[.,]\d{3}$`)
	// notPerServing marks a figure for the whole dish or for a weight.
	notPerServing = pattern(`(?i)100 ?(?:g|克|ml)|total|whole|总|整`)
)

// maxCalories is the most kilocalories in a serving that is believed.
const maxCalories = 5000

// caloriesOf reads "528.3 calories", "1,050" or "2200 kJ" as kilocalories, or returns 0.
func caloriesOf(s string) int {
	m := energy().FindStringSubmatch(cmp.Or(kcal().FindString(s), s))
	if m == nil || m[3] != "" || len(s) > maxFactBytes || notPerServing().MatchString(s) {
		return 0
	}
	digits := strings.TrimRight(m[1], ".,")
	if thousands().MatchString(digits) {
		digits = digits[:1] + digits[2:]
	}
	n := numberOf(amount.Unambiguous(strings.ReplaceAll(digits, ",", ".")))
	if m[2] != "" {
		n /= 4.184
	}
	if n > maxCalories {
		return 0
	}
	return int(math.Round(n))
}

// statedCalories finds the calories in a text about nutrition.
func statedCalories(s string) int { return caloriesOf(calorieLine().FindString(s)) }

var wholeDishCalories = pattern(`(?i)^(?:预估卡路里|总热量|total calories)[:：] *(\d{1,5})\b`)

// totalCalories finds a note that gives the calories of the whole dish.
func totalCalories(notes []string) int {
	for _, note := range notes {
		if m := wholeDishCalories().FindStringSubmatch(note); m != nil {
			return int(numberOf(m[1]))
		}
	}
	return 0
}
