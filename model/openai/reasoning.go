package openai

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"slices"
	"strings"

	"github.com/kaopu-go/kaopu"
	"github.com/kaopu-go/kaopu/model/internal/wire"
)

// A reasoningDetail is one block of OpenRouter's reasoning_details, or a streamed fragment of one.
type reasoningDetail struct {
	Type      string     `json:"type,omitzero"`
	ID        string     `json:"id,omitzero"`
	Format    string     `json:"format,omitzero"`
	Index     *int       `json:"index,omitzero"`
	Text      *string    `json:"text,omitzero"`
	Summary   *string    `json:"summary,omitzero"`
	Signature string     `json:"signature,omitzero"`
	Rest      kaopu.JSON `json:",embed"`
}

// continues reports whether d is more of block. A signature ends a block, and encrypted
// blocks come whole. The index alone does not tell, since a stream may give every block 0.
func (d *reasoningDetail) continues(block *reasoningDetail) bool {
	return (d.Type == "reasoning.text" || d.Type == "reasoning.summary") && d.Type == block.Type && block.Signature == "" &&
		(d.ID == "" || block.ID == "" || d.ID == block.ID) && (d.Index == nil || block.Index == nil || *d.Index == *block.Index)
}

// mergeDetails joins streamed fragments into the blocks that an answer without streaming
// has. A signature is valid only on its whole block.
func mergeDetails(fragments []reasoningDetail) (blocks []reasoningDetail) {
	for len(fragments) > 0 {
		block, n := fragments[0], 1
		for ; n < len(fragments) && fragments[n].continues(&block); n++ {
			next := &fragments[n]
			block.ID, block.Format, block.Signature = cmp.Or(block.ID, next.ID), cmp.Or(block.Format, next.Format), next.Signature
		}
		block.Text = joined(fragments[:n], func(d reasoningDetail) *string { return d.Text })
		block.Summary = joined(fragments[:n], func(d reasoningDetail) *string { return d.Summary })
		blocks, fragments = append(blocks, block), fragments[n:]
	}
	return blocks
}

// joined concatenates one field of the fragments, or returns nil if none has it.
func joined(fragments []reasoningDetail, field func(reasoningDetail) *string) *string {
	var pieces []string
	for _, fragment := range fragments {
		if piece := field(fragment); piece != nil {
			pieces = append(pieces, *piece)
		}
	}
	if pieces == nil {
		return nil
	}
	return new(strings.Join(pieces, ""))
}

// fromClaude reports whether the reasoning is Claude's, which is accepted back only
// after the very conversation that it followed.
func (t *thoughts) fromClaude() bool {
	return slices.ContainsFunc(t.ReasoningDetails, func(d reasoningDetail) bool { return strings.HasPrefix(d.Format, "anthropic") })
}

// prefix returns the hash of the tools and the first n messages.
func (r *chatRequest) prefix(n int) []byte {
	hash := sha256.New()
	wire.Absorb(hash, r.Tools)
	wire.Absorb(hash, r.Messages[:n])
	return hash.Sum(nil)
}

// dropStaleReasoning leaves out Claude's reasoning wherever what came before it has changed.
func (r *chatRequest) dropStaleReasoning() {
	for i := range r.Messages {
		if m := &r.Messages[i]; m.fromClaude() && !bytes.Equal(m.prefix, r.prefix(i)) {
			m.ReasoningDetails = nil
		}
	}
}
