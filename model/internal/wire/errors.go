package wire

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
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
func Filtered(c *Config, reason string) error {
	return Fatalf(c, "the provider's content filter stopped the answer (%.60q). Rephrase the request", redact(c, reason))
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

func refused(c *Config, response *http.Response, body []byte) error {
	if target, err := response.Location(); err == nil && response.StatusCode/100 == 3 {
		moved := Fatalf(c, "the endpoint redirects to %s://%s%s, and redirects are not followed. If you trust that address, make it the base URL",
			target.Scheme, target.Host, target.EscapedPath())
		moved.Status = response.StatusCode
		return moved
	}
	err := ParseFault(body).explain(c, response.StatusCode)
	if err.Retry {
		err.RetryAfter = cmp.Or(retryAfter(response.Header), err.RetryAfter)
	}
	return err
}

func retryAfter(header http.Header) time.Duration {
	if wait, _ := time.ParseDuration(header.Get("Retry-After-Ms") + "ms"); wait > 0 {
		return wait
	}
	value := header.Get("Retry-After")
	if when, err := http.ParseTime(value); err == nil {
		return max(time.Until(when), 0)
	}
	wait, _ := time.ParseDuration(value + "s")
	return max(wait, 0)
}
