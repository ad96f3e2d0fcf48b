package zonefile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/r53plan/r53plan/changeset/recordfile/internal/names"
	"github.com/r53plan/r53plan/normalize"
)

// Hosts and tools add to the notation of zone files, and some give the standard
// notation a meaning of their own. Their comments say who wrote a file.

// A source is one file, and what its comments have shown about it.
type source struct {
	name       string
	domain     normalize.Name // from Cloudflare's "Domain:" comment, or zero
	cloudflare bool           // so a TTL of 1 means "automatic"
	windows    bool           // so the SOA's minimum is the default TTL
	proxiedAt  int            // the first line of a record behind Cloudflare's proxy, or 0
}

// cloudflareAutoTTL is what Cloudflare serves for a TTL of 1.
const cloudflareAutoTTL = 300

var (
	errRouting = errors.New("the comment holds a routing policy, as cli53 writes it, which a zone file cannot express; use JSON or YAML")
	errAlias   = errors.New("this is an alias record, which a zone file cannot express; write it as an AliasTarget in JSON or YAML")
	errSigned  = errors.New("the file holds DNSSEC keys or signatures, which Route 53 makes itself; " +
		"remove them all, and remove the parent zone's DS record before the move")
	errTransfer = errors.New("the zone transfer failed, so records may be missing")

	routingComment = regexp.MustCompile(`(?i)\bAWS\s+(routing|identifier|weight|region|failover|\w+Code|healthCheckId)=`)
	// DNSControl exports each alias as a record that is commented out.
	aliasComment     = regexp.MustCompile(`^;\S*\s+(\d+\s+)?(IN\s+)?R53_ALIAS\s`)
	cloudflareHeader = regexp.MustCompile(`^;;\s+Exported:\s+\d{4}-`)
	windowsHeader    = regexp.MustCompile(`^;\s+Database file .* for .* zone`)
	agingStamp       = regexp.MustCompile(`^\[AGE:\d+\]$`)
	numericEscape    = regexp.MustCompile(`(?:^|[^\\])(?:\\\\)*(\\\d{3})`)
)

// learn notes what a comment shows about the file.
func (s *source) learn(comment string, line int) {
	switch {
	case strings.Contains(comment, "cf_tags="):
		s.cloudflare = true
		if s.proxiedAt == 0 && strings.Contains(comment, "cf-proxied:true") {
			s.proxiedAt = line
		}
	case strings.Contains(comment, "Exported:") && cloudflareHeader.MatchString(comment):
		s.cloudflare = true
	case strings.HasPrefix(comment, ";; Domain:"):
		s.domain = names.Parse(strings.TrimPrefix(comment, ";; Domain:"))
	case strings.Contains(comment, "Database file") && windowsHeader.MatchString(comment):
		s.windows = true
	}
}

// checkComment rejects a comment without which the file would mean something else.
func checkComment(comment string) error {
	switch {
	case strings.Contains(comment, "=") && strings.Contains(strings.ToUpper(comment), "AWS") && routingComment.MatchString(comment):
		return errRouting
	case strings.Contains(comment, "R53_ALIAS") && aliasComment.MatchString(comment):
		return errAlias
	case strings.HasPrefix(comment, "; Transfer failed"):
		return errTransfer
	}
	return nil
}

// checkWindowsEscapes rejects a numeric escape in a file from Windows.
func checkWindowsEscapes(fields []string) error {
	for _, field := range fields {
		if m := numericEscape.FindStringSubmatch(field); m != nil {
			return fmt.Errorf("the escape %s is decimal in a zone file, but may be octal in one from Windows; "+
				"write it in decimal and remove the comment that starts with \"Database file\"", m[1])
		}
	}
	return nil
}

// isTransferSignature reports whether fields are the TSIG that dig prints after
// each message of a signed transfer. It is no record of the zone.
func isTransferSignature(fields []string) bool {
	return len(fields) > 3 && fields[2] == "ANY" && fields[3] == "TSIG"
}

// aliasWords mark an alias where a class or a type belongs.
var aliasWords = []string{"AWS", "AZURE", "ALIAS", "R53_ALIAS", "ANAME"}

var dnssecTypes = []string{"RRSIG", "DNSKEY", "NSEC", "NSEC3", "NSEC3PARAM", "CDS", "CDNSKEY"}

// checkExtension rejects a word, in upper case, that Route 53 has another way to say.
func checkExtension(word string) error {
	switch {
	case slices.Contains(aliasWords, word):
		return errAlias
	case slices.Contains(dnssecTypes, word):
		return errSigned
	}
	return nil
}
