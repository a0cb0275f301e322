package wire

import (
	"cmp"
	"fmt"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
)

// A Fault is an error as a provider words it: an object or a bare string.
type Fault struct {
	Message, Type, Code string
	// wait is the delay that the body asks for. daily marks a quota that lasts until the next day.
	wait  time.Duration
	daily bool
}

// UnmarshalJSON accepts any JSON value.
func (f *Fault) UnmarshalJSON(data []byte) error {
	var list []Fault
	var object struct {
		Message  string     `json:"message"`
		Type     string     `json:"type"`
		Code     kaopu.JSON `json:"code"`
		Error    *Fault     `json:"error"`
		Detail   *Fault     `json:"detail"`
		Details  kaopu.JSON `json:"details"`
		Metadata kaopu.JSON `json:"metadata"`
	}
	switch {
	case Unmarshal(data, &f.Message) == nil:
	case Unmarshal(data, &list) == nil && len(list) > 0:
		*f = list[0]
	case Unmarshal(data, &object) != nil:
		f.Message = string(data)
	case object.Error != nil || object.Detail != nil:
		*f = *cmp.Or(object.Error, object.Detail)
		f.Message = cmp.Or(object.Message, f.Message)
	default:
		*f = Fault{Message: cmp.Or(object.Message, string(data)), Type: object.Type}
		if object.Code.Kind() != 'n' {
			f.Code = strings.Trim(string(object.Code), `"`)
		}
		f.readDetails(object.Details)
		f.readUpstream(object.Metadata)
	}
	return nil
}

// readDetails reads the list in which Google says which quota ran out, and how long to wait.
func (f *Fault) readDetails(data kaopu.JSON) {
	var details []struct {
		RetryDelay string `json:"retryDelay"`
		Violations []struct {
			Quota string `json:"quotaId"`
		} `json:"violations"`
	}
	_ = Unmarshal(data, &details) // Other providers' details have other shapes.
	for _, detail := range details {
		wait, _ := time.ParseDuration(detail.RetryDelay)
		f.wait = max(f.wait, wait)
		for _, violation := range detail.Violations {
			f.daily = f.daily || strings.Contains(violation.Quota, "PerDay")
		}
	}
}

// readUpstream takes the real cause from OpenRouter's metadata, which holds the body
// that the provider behind it sent, usually as a string.
func (f *Fault) readUpstream(data kaopu.JSON) {
	var metadata struct {
		Provider string `json:"provider_name"`
		Raw      *Fault `json:"raw"`
	}
	if Unmarshal(data, &metadata) != nil || metadata.Raw == nil {
		return
	}
	cause := ParseFault([]byte(metadata.Raw.Message))
	f.Message = cmp.Or(metadata.Provider, f.Message) + ": " + cause.Message
	f.Type, f.wait = cmp.Or(cause.Code, cause.Type, metadata.Raw.Code, f.Type), max(f.wait, cause.wait)
}

// ParseFault finds the fault in a body or an event, which need not be JSON.
func ParseFault(data []byte) *Fault {
	var f Fault
	_ = f.UnmarshalJSON(data)
	return &f
}

// statuses gives the HTTP status that a fault inside a stream stands for.
var statuses = map[string]int{
	"invalid_request_error": 400, "data_inspection_failed": 400, "data_residency_mismatch": 400,
	"authentication_error": 401, "invalid_api_key": 401, "billing_error": 402,
	"permission_error": 403, "not_found_error": 404, "model_not_found": 404, "request_too_large": 413,
	"rate_limit_error": 429, "rate_limit_exceeded": 429, "insufficient_quota": 429,
}

func pattern(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("(?i)" + expr) })
}

// These patterns find what a provider does not say by its status.
var (
	badInput = pattern(`^invalid_|image|_policy`)
	overflow = pattern(`exceed_context_size|context_length_exceeded|maximum context length|context size has been exceeded|` +
		`(exceeds?|longer than) (the )?(available |model's )?context|(prompt|input) is too long|range of input length|input token count.*exceeds`)
	badKey    = pattern(`API key (not valid|expired)|pass a valid API key`)
	noBalance = pattern(`insufficient_quota|Arrearage|credit balance is too low`)
)

// Err reports a fault that came inside a successful response.
func (f *Fault) Err(c *Config) error {
	status, err := strconv.Atoi(f.Code)
	if err != nil || status < 400 || status > 599 {
		status = cmp.Or(statuses[f.Code], statuses[f.Type])
	}
	if status == 0 && badInput().MatchString(f.Code) {
		status = http.StatusBadRequest
	}
	return f.explain(c, status)
}

// qwenPause is the wait after Qwen's limit on tokens a minute, for which it names none.
const qwenPause = 5 * time.Second

// isQwenThrottle recognises that limit, which has the code that OpenAI gives an empty
// balance. Through a proxy, only the link in its message tells them apart.
func (f *Fault) isQwenThrottle(c *Config) bool {
	return f.Code == "insufficient_quota" && !strings.HasPrefix(f.Message, "Free ") &&
		(strings.HasPrefix(c.Name, "qwen/") || strings.Contains(f.Message, "#token-limit"))
}

func (f *Fault) explain(c *Config, status int) *kaopu.ModelError {
	err := &kaopu.ModelError{Status: status}
	said := strings.Join(strings.Fields(redact(c, f.Message)), " ")
	all, wait := f.Type+" "+f.Code+" "+said, f.wait
	var cause, remedy string
	switch {
	case status == http.StatusRequestEntityTooLarge || overflow().MatchString(all):
		cause, remedy = "the prompt does not fit the model's context", "Set the model's real context size, or give the server a larger one"
		err.Overflow = true
	case status == http.StatusUnauthorized || badKey().MatchString(said):
		// Providers quote parts of the key here.
		cause, remedy, said = "the API key was refused", "Check that the key is current and is this provider's", ""
		if err.Status = http.StatusUnauthorized; c.Key == "" {
			cause, remedy = "the endpoint needs an API key", "Set one"
		}
	case f.isQwenThrottle(c):
		cause, remedy, err.Retry, wait = "too many tokens in a minute", "Wait, or raise the account's rate limit", true, qwenPause
	case status == http.StatusPaymentRequired || noBalance().MatchString(all):
		cause, remedy, err.Status = "the account's balance is used up", "Top it up with the provider", http.StatusPaymentRequired
	case f.daily:
		cause, remedy = "the account's quota for the day is used up", "Wait until it resets, or move to a paid plan"
	case status == http.StatusForbidden:
		cause, remedy = "access was denied", "Check that this key may use this model, from this region"
	case status == http.StatusNotFound || status == http.StatusMethodNotAllowed:
		cause, remedy = "no such model or route", "Check the model's name, that it is installed, and the base URL, which usually ends in /v1"
	case strings.Contains(said, "--jinja"):
		cause, remedy = "the server cannot call tools", "Start llama-server with --jinja"
	case status == http.StatusTooManyRequests:
		cause, remedy, err.Retry = "too many requests", "Wait, or raise the account's rate limit", true
	case status == 0 || status == http.StatusRequestTimeout || status >= 500:
		cause, remedy, err.Retry = "the provider failed", "Try again later", true
	default:
		cause, remedy = "the request was refused", "Check the model's name, key and options"
	}
	if err.Retry {
		err.RetryAfter = wait
	}
	if status != 0 {
		cause += fmt.Sprintf(" (HTTP %d)", status)
	}
	if said != "" && said[0] != '<' {
		cause += fmt.Sprintf(": %.400q", said)
	}
	err.Message = c.Name + ": " + cause + ". " + remedy
	return err
}
