package service

import (
	"regexp"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/plan"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
)

// A Culprit is a record set that Route 53 has rejected, with what it said of it.
type Culprit struct {
	Key     normalize.Key
	Message string
}

// Blame returns the record sets among steps that an error names, sorted by key.
//
// It knows only the phrases that have a record as their subject. A wrong guess would hold
// back a valid record set, whereas no guess costs only more requests.
func Blame(steps []plan.Step, err error) []Culprit {
	if !KindOf(err).IsInvalidBatch() {
		return nil
	}
	keysByClue := indexClues(steps)
	var culprits []Culprit
	for _, fault := range splitFaults(Messages(err)) {
		for _, c := range cluesIn(fault) {
			keys := keysByClue[c]
			if c.value != "" && len(keys) > 1 {
				continue // A value that is invalid in one record set may be valid in another.
			}
			for _, key := range keys {
				culprits = append(culprits, Culprit{key, fault})
			}
			delete(keysByClue, c)
		}
	}
	slices.SortStableFunc(culprits, func(a, b Culprit) int { return a.Key.Compare(b.Key) })
	return slices.CompactFunc(culprits, func(a, b Culprit) bool { return a.Key == b.Key })
}

// A clue is a part of a record set that a message can quote. Exactly one field is set.
type clue struct {
	name        normalize.Name
	alias       aliasClue
	healthCheck string
	value       string
}

// An aliasClue has all of these because one target can be valid for A and not for AAAA, or
// in one hosted zone and not in another.
type aliasClue struct {
	target normalize.Name
	typ    types.RRType
	zoneID string
}

var (
	namePhrase        = regexp.MustCompile(`(?:DNS name |\[name='|, Name=|resource record set '[A-Z]+ |RRSets for )([^\s,'\]]+)`)
	aliasPhrase       = regexp.MustCompile(`alias that targets ([^\s,]+), type (\w+) in zone ([^\s,]+)`)
	healthCheckPhrase = regexp.MustCompile(`(?i)health ?check\b[^.,]*?\bID:? '?([\w-]+)|\b([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})\b`)
	valuePhrase       = regexp.MustCompile(`encountered with '(.+?)'(?:'|\]|,|$)`)

	commentPhrase = regexp.MustCompile(`(?s)comment: ".*"`)
	nextFault     = regexp.MustCompile(`, (?:Tried to |RRSet (?:with|of type) |Invalid Resource Record: |The request contains )`)
)

// withoutComments removes the comments of protections from a message. Users write them, so
// they can look like anything.
func withoutComments(message string) string { return commentPhrase.ReplaceAllString(message, "") }

// splitFaults splits the messages that have the form "[fault, fault]".
func splitFaults(messages []string) []string {
	var faults []string
	for _, message := range messages {
		commas := nextFault.FindAllStringIndex(message, -1)
		if commas == nil || commentPhrase.MatchString(message) {
			faults = append(faults, message)
			continue
		}
		start := 0
		for _, comma := range commas {
			faults = append(faults, strings.TrimPrefix(message[start:comma[0]], "["))
			start = comma[0] + len(", ")
		}
		faults = append(faults, strings.TrimSuffix(message[start:], "]"))
	}
	return faults
}

func cluesIn(fault string) []clue {
	fault = withoutComments(fault)
	var clues []clue
	for _, m := range namePhrase.FindAllStringSubmatch(fault, -1) {
		clues = append(clues, clue{name: parseName(m[1])})
	}
	for _, m := range aliasPhrase.FindAllStringSubmatch(fault, -1) {
		clues = append(clues, clue{alias: aliasClue{parseName(m[1]), types.RRType(m[2]), normalize.ZoneID(m[3])}})
	}
	for _, m := range healthCheckPhrase.FindAllStringSubmatch(fault, -1) {
		clues = append(clues, clue{healthCheck: m[1] + m[2]})
	}
	for _, m := range valuePhrase.FindAllStringSubmatch(fault, -1) {
		clues = append(clues, clue{value: m[1]})
	}
	return clues
}

func indexClues(steps []plan.Step) map[clue][]normalize.Key {
	index := map[clue][]normalize.Key{}
	for _, step := range steps {
		for _, c := range cluesOf(step) {
			index[c] = append(index[c], step.Key)
		}
	}
	delete(index, clue{})
	return index
}

func cluesOf(step plan.Step) []clue {
	clues := []clue{{name: step.Key.Name}}
	written := step.Sets[zone.After]
	if written == nil {
		return clues
	}
	clues = append(clues, clue{healthCheck: rrset.Get(written.HealthCheckId)})
	if alias := written.AliasTarget; alias != nil {
		target, zoneID := parseName(rrset.Get(alias.DNSName)), normalize.ZoneID(rrset.Get(alias.HostedZoneId))
		clues = append(clues, clue{alias: aliasClue{target, step.Key.Type, zoneID}})
	}
	for _, record := range written.ResourceRecords {
		clues = append(clues, clue{value: rrset.Get(record.Value)})
	}
	return clues
}
