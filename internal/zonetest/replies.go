package zonetest

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// A Reply is what Route 53 answered to a batch that creates Sets, in their order,
// in the zone that Name and ID describe.
type Reply struct {
	ID, Source string
	Private    bool
	Sets       []Set
	// Code is empty if the batch was accepted. Message may be a part of the text.
	Code, Message string
	Planner       Verdict
}

// A Verdict is what the planner should do with a Reply's sets.
type Verdict string

// The verdicts.
const (
	Accept Verdict = "accept"
	Mend   Verdict = "mend" // send a spelling that the service accepts
	Warn   Verdict = "warn"
	Refuse Verdict = "refuse"
)

// Replies reads the recorded replies, given the path of changeset/testdata/replies.
func Replies(dir string) ([]Reply, error) {
	file := filepath.Join(dir, "replies.json")
	data, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	var replies []Reply
	if err := json.Unmarshal(data, &replies); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if len(replies) == 0 {
		return nil, fmt.Errorf("no replies in %s", file)
	}
	return replies, nil
}
