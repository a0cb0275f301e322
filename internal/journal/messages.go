package journal

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/kaopu-go/kaopu/core"
	"github.com/kaopu-go/kaopu/internal/codec"
	"github.com/kaopu-go/kaopu/internal/store"
)

// DecodeMessages is [DecodeThread] for a reader of questions and answers alone, and is much quicker.
// Its records have only their type, their text and their Start.
func DecodeMessages(chunks []store.Chunk) (runs []Past) {
	for own := range ByRun(chunks) {
		if records, _ := decode(own, messageRecords); len(records) > 0 && records[0].Start != nil {
			runs = append(runs, Past{own[0].Pos, records})
		}
	}
	return runs
}

// skimming spares the decoder from remembering the names in all that it skips.
var skimming = json.JoinOptions(codec.Options, jsontext.AllowDuplicateNames(true))

func messageRecords(payload string) ([]Record, error) {
	var stored []struct {
		Type  core.EventType `json:"type"`
		Text  string         `json:"text"`
		Cuts  []int          `json:"cuts"`
		Start *core.Start    `json:"start"`
	}
	err := json.Unmarshal([]byte(payload), &stored, skimming)
	records := make([]Record, len(stored))
	for i, s := range stored {
		records[i] = Record{Event: core.Event{Type: s.Type, Text: s.Text, Start: s.Start}, Cuts: s.Cuts}
	}
	return records, err
}
