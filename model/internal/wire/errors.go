package wire

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/kaopu-go/kaopu"
)

// Fatalf returns an error that names the model, and that trying again will not cure.
func Fatalf(c *Config, format string, args ...any) *kaopu.ModelError {
	return &kaopu.ModelError{Message: c.Name + ": " + redact(c, fmt.Sprintf(format, args...))}
}

// Retryf is Fatalf for a failure that may pass.
func Retryf(c *Config, format string, args ...any) *kaopu.ModelError {
	err := Fatalf(c, format, args...)
	err.Retry = true
	return err
}

// Cut reports a stream that ended before its answer did.
func Cut(c *Config) error {
	return Retryf(c, "the stream ended before the answer was complete. Try again")
}

// GaveUp reports an answer that ended for a reason other than being complete.
func GaveUp(c *Config, reason string) error {
	return Retryf(c, "the provider gave up on the answer (%.60q). Try again", redact(c, reason))
}

// Malformed reports an answer that could not be decoded.
func Malformed(c *Config, err error) error {
	return Retryf(c, "the answer was cut or is not in the expected format (%v). If this repeats, check the base URL", err)
}

// Filtered reports an answer that the provider's content policy ended.
func Filtered(c *Config) error {
	return Fatalf(c, "the provider's content filter stopped the answer. Rephrase the request")
}

func redact(c *Config, text string) string {
	// Anything shorter is a placeholder, whose letters occur in ordinary words.
	if len(c.Key) < 4 {
		return text
	}
	return strings.ReplaceAll(text, c.Key, "[key]")
}

func unreachable(c *Config, host string, err error) error {
	if _, ok := errors.AsType[*tls.CertificateVerificationError](err); ok {
		return Fatalf(c, "cannot trust %s (%v). Check the base URL and this machine's certificates", host, err)
	}
	failure := Retryf(c, "cannot reach %s (%v). Check the base URL, the network and that the server is running", host, err)
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		failure.Retry = false
	}
	return failure
}

// A Fault is an error as a provider words it: an object or a bare string.
type Fault struct {
	Message, Type, Code string
}

// UnmarshalJSON accepts any JSON value.
func (f *Fault) UnmarshalJSON(data []byte) error {
	var list []Fault
	var object struct {
		Message string     `json:"message"`
		Type    string     `json:"type"`
		Code    kaopu.JSON `json:"code"`
		Error   *Fault     `json:"error"`
		Detail  *Fault     `json:"detail"`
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
		*f = Fault{cmp.Or(object.Message, string(data)), object.Type, strings.Trim(string(object.Code), `"`)}
	}
	return nil
}

// ParseFault finds the fault in a body or an event, which need not be JSON.
func ParseFault(data []byte) *Fault {
	var f Fault
	_ = f.UnmarshalJSON(data)
	return &f
}

// statuses gives the HTTP status that a fault inside a stream stands for.
var statuses = map[string]int{
	"invalid_request_error": 400, "invalid_prompt": 400, "data_inspection_failed": 400,
	"authentication_error": 401, "invalid_api_key": 401, "billing_error": 402,
	"permission_error": 403, "not_found_error": 404, "model_not_found": 404, "request_too_large": 413,
	"rate_limit_error": 429, "rate_limit_exceeded": 429,
}

// Err reports a fault that came inside a successful response.
func (f *Fault) Err(c *Config) error {
	status, err := strconv.Atoi(f.Code)
	if err != nil || status < 400 || status > 599 {
		status = cmp.Or(statuses[f.Code], statuses[f.Type])
	}
	return f.explain(c, status)
}

var overflow = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)exceed_context_size|context_length_exceeded|maximum context length|` +
		`exceeds? (the )?(available |model's )?context|(prompt|input) is too long|range of input length|input token count.*exceeds`)
})

func (f *Fault) explain(c *Config, status int) *kaopu.ModelError {
	err := &kaopu.ModelError{Status: status}
	said := strings.Join(strings.Fields(redact(c, f.Message)), " ")
	var cause, remedy string
	switch {
	case status == http.StatusRequestEntityTooLarge || overflow().MatchString(f.Type+" "+f.Code+" "+said):
		cause, remedy = "the prompt does not fit the model's context", "Set the model's real context size, or give the server a larger one"
		err.Overflow = true
	case status == http.StatusUnauthorized:
		// Providers quote parts of the key here.
		cause, remedy, said = "the API key was refused", "Check that the key is current and is this provider's", ""
		if c.Key == "" {
			cause, remedy = "the endpoint needs an API key", "Set one"
		}
	case status == http.StatusPaymentRequired || f.Code == "insufficient_quota" || f.Type == "insufficient_quota":
		cause, remedy = "the account's balance is used up", "Top it up with the provider"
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
	if status != 0 {
		cause += fmt.Sprintf(" (HTTP %d)", status)
	}
	if said != "" && said[0] != '<' {
		cause += fmt.Sprintf(": %.400q", said)
	}
	err.Message = c.Name + ": " + cause + ". " + remedy
	return err
}

func refused(c *Config, response *http.Response, body []byte) error {
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		moved := Fatalf(c, "the endpoint redirects to %s://%s%s, and redirects are not followed. If you trust that address, make it the base URL",
			target.Scheme, target.Host, target.EscapedPath())
		moved.Status = response.StatusCode
		return moved
	}
	err := ParseFault(body).explain(c, response.StatusCode)
	if err.Retry {
		err.RetryAfter = retryAfter(response.Header)
	}
	return err
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), 0)
	}
	wait, _ := time.ParseDuration(value + "s")
	return max(wait, 0)
}
