"""Where phones find this computer. They cannot resolve its bare host name."""

import re
from ipaddress import IPv4Address

# Containers, virtual machines and VPNs have addresses too, which no phone can reach.
_VIRTUAL = re.compile(
    r"^(docker|br-|bridge|veth|virbr|vbox|vmnet|u?tun|tap|wg|zt|ppp)"
    r"|virtual|vmware|vpn|tunnel|tailscale|zerotier",
    re.IGNORECASE,
)

NONE_FOUND = (
    "This computer is on no network, so no phone can open the players' links. "
    "Join the phones' Wi-Fi, and then open Players again."
)


def addresses() -> list[str]:
    """The likeliest first. Nothing is sent to find them."""
    import ifaddr

    found = [
        (bool(_VIRTUAL.search(adapter.nice_name)), not _is_of_a_home(address.ip), address.ip)
        for adapter in ifaddr.get_adapters()
        for address in adapter.ips
        # ifaddr gives an IPv6 address as a tuple.
        if isinstance(address.ip, str) and _is_reachable(IPv4Address(address.ip))
    ]
    return [address for *_, address in sorted(found)]


def _is_of_a_home(address: str) -> bool:
    """Home routers mostly give out such addresses."""
    return address.startswith("192.168.")


def _is_reachable(address: IPv4Address) -> bool:
    return not (address.is_loopback or address.is_link_local or address.is_unspecified)
