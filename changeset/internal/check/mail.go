package check

import (
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/internal/problem"
	"github.com/r53plan/r53plan/changeset/internal/zone"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// badMailValues finds the TXT values that make receivers of mail ignore a policy or a key.
func badMailValues(key normalize.Key, s *zone.Set) problem.List {
	if len(s.ResourceRecords) < 2 {
		return nil
	}
	var found problem.List
	texts := textsOf(s)
	if n := count(texts, isSPF); n > 1 {
		p := problem.Warn(rule.MailSPFTwice, key, "it has %d SPF policies, so every SPF check of this name ends in an error", n)
		found = append(found, p.WithFix("merge them into one value that starts with v=spf1"))
	}
	if n := count(texts, isDMARC); n > 1 {
		p := problem.Warn(rule.MailDMARCTwice, key, "it has %d DMARC records, so receivers apply none", n)
		found = append(found, p.WithFix("keep one value that starts with v=DMARC1"))
	}
	if isSplitDKIMKey(key.Name, texts) {
		p := problem.Warn(rule.MailDKIMSplit, key, "a DKIM key is split into several values, which receivers do not join")
		found = append(found, p.WithFix(`write its parts as strings of one value: "first part" "second part"`))
	}
	return found
}

// textsOf returns what the valid values of a TXT or SPF record set serve, without repeats.
func textsOf(s *zone.Set) []string {
	var texts []string
	for _, r := range s.ResourceRecords {
		served, err := normalize.UnquoteTXT(rrset.Get(r.Value))
		if err == nil {
			texts = append(texts, served)
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

func count(texts []string, matches func(string) bool) int {
	n := 0
	for _, s := range texts {
		if matches(s) {
			n++
		}
	}
	return n
}

// isSPF follows RFC 7208, section 4.5.
func isSPF(s string) bool {
	version, _, _ := strings.Cut(s, " ")
	return strings.EqualFold(version, "v=spf1")
}

// isDMARC follows RFC 7489, section 6.6.3.
func isDMARC(s string) bool { return hasVersion(s, "DMARC1") }

// hasVersion reports whether a list of tags starts with the tag v and a value.
func hasVersion(tags, version string) bool {
	first, _, _ := strings.Cut(tags, ";")
	return strings.EqualFold(strings.ReplaceAll(first, " ", ""), "v="+version)
}

// isSplitDKIMKey reports whether one text has a DKIM record's public key, the tag p, and
// another is the rest of that record: its first tags, or more of the key.
func isSplitDKIMKey(name normalize.Name, texts []string) bool {
	isDKIM := func(s string) bool { return hasVersion(s, "DKIM1") }
	if !strings.Contains(name.Bare(), "._domainkey.") && !slices.ContainsFunc(texts, isDKIM) {
		return false
	}
	hasKey := func(s string) bool { return strings.Contains(";"+strings.ReplaceAll(s, " ", ""), ";p=") }
	isRest := func(s string) bool {
		first, _, _ := strings.Cut(s, ";")
		isBase64 := strings.Trim(strings.TrimRight(first, "= "), base64Digits) == ""
		return !hasKey(s) && (isDKIM(s) || isBase64)
	}
	return slices.ContainsFunc(texts, hasKey) && slices.ContainsFunc(texts, isRest)
}

const base64Digits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// newlyWithoutTXTPolicy warns of each name that the changes leave with an SPF policy only
// in a record set of type SPF, which receivers no longer ask for (RFC 7208, section 3.1).
func newlyWithoutTXTPolicy(v *zone.View) problem.List {
	var found problem.List
	spfType := zone.TypeOf(types.RRTypeSpf)
	for n := range v.Changed() {
		if v.Types(zone.After, n).Has(spfType) && lacksTXTPolicy(v, zone.After, n) && !lacksTXTPolicy(v, zone.Before, n) {
			p := problem.Warn(rule.MailSPFType, normalize.Key{Name: v.Name(n), Type: types.RRTypeSpf}, "the SPF policy is stored only as type SPF, which receivers ignore")
			found = append(found, p.WithFix("put it in the TXT record set of this name"))
		}
	}
	return found
}

func lacksTXTPolicy(v *zone.View, side zone.Side, n zone.Node) bool {
	var inSPF, inTXT bool
	for m := range v.Members(side, n) {
		switch m.Key.Type {
		case types.RRTypeSpf:
			inSPF = inSPF || slices.ContainsFunc(textsOf(m.Set), isSPF)
		case types.RRTypeTxt: // an alias is not followed, and may lead to a policy
			inTXT = inTXT || m.Set.AliasTarget != nil || slices.ContainsFunc(textsOf(m.Set), isSPF)
		}
	}
	return inSPF && !inTXT
}
