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

// ListedForm returns the argument to write if an update only changes a value to an
// equivalent form. It returns "" for any other change.
func ListedForm(c *planjson.Change) string {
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
		return "zone_id = " + QuoteHCL(rrset.Get(was.HostedZoneId)) + " in the alias block"
	}
	listed := slices.Sorted(slices.Values(c.Before.Records))
	if slices.Equal(listed, slices.Sorted(slices.Values(c.After.Records))) {
		return ""
	}
	for i, value := range listed {
		listed[i] = QuoteHCL(value)
	}
	return "records = [" + strings.Join(listed, ", ") + "]"
}

var templateEscapes = strings.NewReplacer("${", "$${", "%{", "%%{")

// QuoteHCL returns a string as a literal of Terraform's language.
func QuoteHCL(s string) string { return templateEscapes.Replace(strconv.Quote(s)) }

// CheckVerbatim returns why Route 53 rejects a record set's values from the provider, which
// sends them as written where the planner would normalize them. It returns nil if it does not.
func CheckVerbatim(s *types.ResourceRecordSet) *normalize.Error {
	for _, record := range s.ResourceRecords {
		given := *record.Value
		isASCII := dnsname.ASCII(given)
		if isASCII && !isText(s.Type) {
			continue
		}
		// The planner reports what it cannot normalize, which stays as it is.
		one, _ := normalize.Mend(types.ResourceRecordSet{Type: s.Type, ResourceRecords: []types.ResourceRecord{record}})
		fixed := *one.ResourceRecords[0].Value
		if fixed == given || isASCII && len(fixed) <= len(given) {
			continue
		}
		fault := &normalize.Error{Rule: rule.ValueSize, Cause: "a value has a string of over 255 bytes, which the provider does not split"}
		if strings.ContainsFunc(given, func(r rune) bool { return r < ' ' || r > '~' }) {
			fault = &normalize.Error{Rule: rule.TXTEscape, Cause: "a value has a character outside printable ASCII, which the provider does not escape"}
		}
		if isText(s.Type) {
			fixed = fixed[1 : len(fixed)-1]
		}
		fault.Fix = "write it as " + QuoteHCL(fixed)
		return fault
	}
	return nil
}
