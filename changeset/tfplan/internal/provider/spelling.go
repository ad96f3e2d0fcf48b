package provider

import (
	"slices"
	"strconv"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/route53/types"

	"github.com/r53plan/r53plan/changeset/tfplan/internal/planjson"
	"github.com/r53plan/r53plan/internal/dnsname"
	"github.com/r53plan/r53plan/internal/rrset"
	"github.com/r53plan/r53plan/normalize"
	"github.com/r53plan/r53plan/normalize/rule"
)

// ListedSpelling returns the argument to write in place of one that an update only
// respells, or "" if the update is not of that kind.
func ListedSpelling(c *planjson.Change) string {
	if c.Action != planjson.Update || !IsKnown(c.After) {
		return ""
	}
	before, after := Draft(c.Before, normalize.Name{}).Set, Draft(c.After, normalize.Name{}).Set
	if !normalize.Equal(before, after) {
		return ""
	}
	if was, is := before.AliasTarget, after.AliasTarget; was != nil {
		// Route 53 stores a change of "dualstack.", so of an alias only the zone ID counts.
		if rrset.Get(was.HostedZoneId) == rrset.Get(is.HostedZoneId) {
			return ""
		}
		return "zone_id = " + quoteHCL(rrset.Get(was.HostedZoneId)) + " in the alias block"
	}
	listed := slices.Sorted(slices.Values(c.Before.Records))
	if slices.Equal(listed, slices.Sorted(slices.Values(c.After.Records))) {
		return ""
	}
	for i, value := range listed {
		listed[i] = quoteHCL(value)
	}
	return "records = [" + strings.Join(listed, ", ") + "]"
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

func quoteHCL(s string) string { return templateEscapes.Replace(strconv.Quote(s)) }

// CheckVerbatim returns why Route 53 refuses a set's values from the provider, which
// sends them as written where the planner would mend them. It returns nil if it does not.
func CheckVerbatim(s *types.ResourceRecordSet) *normalize.Error {
	for _, record := range s.ResourceRecords {
		given := *record.Value
		isASCII := dnsname.ASCII(given)
		if isASCII && !isText(s.Type) {
			continue
		}
		// The planner reports what it cannot mend, which stays as it is.
		one, _ := normalize.Mend(types.ResourceRecordSet{Type: s.Type, ResourceRecords: []types.ResourceRecord{record}})
		mended := *one.ResourceRecords[0].Value
		if mended == given || isASCII && len(mended) <= len(given) {
			continue
		}
		fault := &normalize.Error{Rule: rule.ValueSize, Cause: "a value has a string of over 255 bytes, which the provider does not split"}
		if strings.ContainsFunc(given, func(r rune) bool { return r < ' ' || r > '~' }) {
			fault = &normalize.Error{Rule: rule.TXTEscape, Cause: "a value has a character outside printable ASCII, which the provider does not escape"}
		}
		if isText(s.Type) {
			mended = mended[1 : len(mended)-1]
		}
		fault.Fix = "write it as " + quoteHCL(mended)
		return fault
	}
	return nil
}
