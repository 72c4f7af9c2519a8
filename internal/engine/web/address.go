package web

import (
	"fmt"
	"net/netip"
	"syscall"

	"adze/internal/base/fault"
)

// An addressError refuses a connection to an address that is not on the public internet.
type addressError struct {
	addr netip.Addr
	kind string
}

func (e *addressError) Error() string {
	return fmt.Sprintf("%s is a %s address; to fetch such addresses, set allow_private = true under [web] in the config file", e.addr, e.kind)
}

// Code implements fault.Coded.
func (*addressError) Code() fault.Code { return fault.Denied }

// refusePrivate is a dialer's Control. It sees each address after the name was resolved and
// before the connection is made, so no spelling, DNS answer or redirect gets past it.
func refusePrivate(_, address string, _ syscall.RawConn) error {
	target, err := netip.ParseAddrPort(address)
	if err != nil {
		return err
	}
	if kind := restriction(target.Addr()); kind != "" {
		return &addressError{target.Addr(), kind}
	}
	return nil
}

// restriction names what keeps addr off the public internet, or returns "".
func restriction(addr netip.Addr) string {
	addr = carried(addr.WithZone("").Unmap())
	switch {
	case addr.IsLoopback(), addr.IsUnspecified(): // dialling 0.0.0.0 reaches this machine
		return "loopback"
	case addr.IsLinkLocalUnicast():
		return "link-local"
	case addr.IsPrivate(), within(addr, "100.64.0.0/10"): // shared by carriers, VPNs and clouds
		return "private"
	case addr.Is6() && !within(addr, "2000::/3"),
		within(addr, "0.0.0.0/8", "192.0.0.0/24", "198.18.0.0/15", "224.0.0.0/3", "2001::/32"),
		within(addr, "192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32"):
		return "reserved"
	}
	return ""
}

// carried returns the IPv4 address that a NAT64 or 6to4 address leads to, or else addr.
func carried(addr netip.Addr) netip.Addr {
	b := addr.As16()
	switch {
	case within(addr, "64:ff9b::/96"):
		return netip.AddrFrom4([4]byte(b[12:]))
	case within(addr, "2002::/16"):
		return netip.AddrFrom4([4]byte(b[2:6]))
	}
	return addr
}

func within(addr netip.Addr, prefixes ...string) bool {
	for _, prefix := range prefixes {
		if netip.MustParsePrefix(prefix).Contains(addr) {
			return true
		}
	}
	return false
}
