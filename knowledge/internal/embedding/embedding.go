// Package embedding stores and compares vectors, at one byte for each part.
package embedding

import "math"

// Quantize scales v so that its largest part fills a signed byte.
func Quantize(v []float32) []byte {
	var largest float64
	for _, x := range v {
		largest = max(largest, math.Abs(float64(x)))
	}
	parts := make([]byte, len(v))
	for i, x := range v {
		parts[i] = byte(int8(math.Round(float64(x) / max(largest, 1e-30) * math.MaxInt8)))
	}
	return parts
}

// Dot returns the dot product of two quantized vectors of one size.
func Dot(a, b []byte) float32 {
	var sum int32
	b = b[:len(a)]
	for i, x := range a {
		sum += int32(int8(x)) * int32(int8(b[i]))
	}
	return float32(sum)
}

// Length returns the length of a quantized vector, which is at least 1.
func Length(parts []byte) float32 { return float32(math.Sqrt(float64(max(Dot(parts, parts), 1)))) }
