package live

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// This file reads which records the service's message blames. It knows only phrases that
// have a record as their subject: a wrong guess would hold back a good name, and no guess
// costs only a search.

// A culprit is a key that the service has refused, and what it said.
type culprit struct {
	key     normalize.Key
	message string
}

func keysOf(culprits []culprit) []normalize.Key {
	keys := make([]normalize.Key, len(culprits))
	for i, c := range culprits {
		keys[i] = c.key
	}
	return keys
}

// A clue is something of a step that a message can quote.
type clue struct {
	kind clueKind
	text string
}

type clueKind uint8

const (
	ownName clueKind = iota
	aliasTarget
	healthCheck
	recordValue
)

var (
	// What users have written, such as a protection's comment, can look like anything.
	usersText = regexp.MustCompile(`(?s)comment: ".*"`)

	phrases = map[clueKind]*regexp.Regexp{
		ownName:     regexp.MustCompile(`(?:DNS name |\[name='|, Name=|resource record set '[A-Z]+ )([^\s,'\]]+)`),
		aliasTarget: regexp.MustCompile(`alias that targets ([^\s,]+)`),
		healthCheck: regexp.MustCompile(`(?i)\b([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`),
		recordValue: regexp.MustCompile(`encountered with '(.+?)'(?:'|\]|,|$)`),
	}
)

// blame returns the keys that a refusal of steps names, if it names any.
func blame(steps []plan.Step, refusal error) []culprit {
	if !refused(refusal) {
		return nil
	}
	byClue := indexClues(steps)
	var found []culprit
	for _, message := range messages(refusal) {
		for _, c := range cluesIn(message) {
			keys := byClue[c]
			// A value that is wrong in one set may be right in another.
			if c.kind == recordValue && len(keys) > 1 {
				continue
			}
			for _, key := range keys {
				found = append(found, culprit{key, message})
			}
			delete(byClue, c)
		}
	}
	slices.SortStableFunc(found, func(a, b culprit) int { return a.key.Compare(b.key) })
	return slices.CompactFunc(found, func(a, b culprit) bool { return a.key == b.key })
}

func cluesIn(message string) []clue {
	message = usersText.ReplaceAllString(message, "")
	var clues []clue
	for kind, phrase := range phrases {
		for _, match := range phrase.FindAllStringSubmatch(message, -1) {
			text := match[1]
			if kind == ownName || kind == aliasTarget {
				text = nameFrom(&text).String()
			}
			clues = append(clues, clue{kind, text})
		}
	}
	return clues
}

func indexClues(steps []plan.Step) map[clue][]normalize.Key {
	index := map[clue][]normalize.Key{}
	add := func(kind clueKind, text string, key normalize.Key) {
		if text != "" {
			index[clue{kind, text}] = append(index[clue{kind, text}], key)
		}
	}
	for _, step := range steps {
		add(ownName, step.Key.Name.String(), step.Key)
		written := step.Sets[zone.After]
		if written == nil {
			continue
		}
		add(aliasTarget, zone.AliasName(written).String(), step.Key)
		add(healthCheck, rrset.Get(written.HealthCheckId), step.Key)
		for _, r := range written.ResourceRecords {
			add(recordValue, rrset.Get(r.Value), step.Key)
		}
	}
	return index
}

// naming adds to a refusal the records that it is about, where that is known.
func naming(steps []plan.Step, refusal error) error {
	keys := keysOf(blame(steps, refusal))
	if len(steps) == 1 && turnedDown(refusal) {
		keys = []normalize.Key{steps[0].Key}
	}
	if len(keys) == 0 {
		return refusal
	}
	return fmt.Errorf("the service refuses %s: %w", listKeys(keys), refusal)
}

// said returns the code and the messages of a refusal.
func said(refusal error, messages ...string) string {
	return errorCode(refusal) + ": " + strings.Join(messages, "; ")
}
