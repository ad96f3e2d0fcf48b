package recordfile

import (
	"errors"
	"regexp"
	"strings"
)

// Other tools extend zone files with aliases and routing. Read as standard,
// such a file would turn routed sets into simple ones and lose the aliases.

const useListing = "which zone files cannot express; use the output of aws route53 list-resource-record-sets"

var (
	errRouting = errors.New("the comment holds a routing policy, as cli53 writes it, " + useListing)
	errAlias   = errors.New("this is an alias record, " + useListing)

	routingComment = regexp.MustCompile(`(?i)\bAWS\s+(routing|identifier|weight|region|failover|\w+Code|healthCheckId)=`)
	// DNSControl exports each alias as a record that is commented out.
	aliasComment = regexp.MustCompile(`^;\S*\s+(\d+\s+)?(IN\s+)?R53_ALIAS\s`)
)

func checkComment(comment string) error {
	switch {
	case strings.Contains(comment, "=") && routingComment.MatchString(comment):
		return errRouting
	case strings.Contains(comment, "R53_ALIAS") && aliasComment.MatchString(comment):
		return errAlias
	}
	return nil
}

// isAlias reports whether word, in upper case where a class or a type belongs,
// marks an alias. cli53 gives them the class AWS.
func isAlias(word string) bool {
	return word == "AWS" || word == "ALIAS" || word == "R53_ALIAS" || word == "ANAME"
}
