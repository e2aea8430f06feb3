"""What Warden needs of a browser, and the few fixed scripts that it runs in pages."""

from typing import Any, Protocol

DESCRIBE = """(element) => {
    const form = element.form || element.closest('form'), link = element.closest('a[href]');
    const name = (each) => (each.labels?.[0]?.innerText || each.getAttribute('aria-label') || each.placeholder
        || each.name || '').trim();
    const elements = Object.getOwnPropertyDescriptor(HTMLFormElement.prototype, 'elements').get;
    const fields = form ? [...elements.call(form)] : [];
    const action = element.getAttribute('formaction') || form?.getAttribute('action') || '';
    const kept = fields.filter((each) => each.name && each.value && !/^(hidden|submit|button)$/.test(each.type)
        && (each.checked || !/^(checkbox|radio)$/.test(each.type)));
    return {
        label: String(element.innerText || name(element) || element.value || element.title || '').slice(0, 200),
        type: String(element.type || ''),
        href: link ? String(link.href) : '',
        unfolds: element.matches('summary, [role=tab], [aria-expanded]') && !form,
        searches: !!form && (form.getAttribute('method') || 'get').toLowerCase() === 'get'
            && !!(form.closest('[role=search], search') || form.querySelector('[type=search], [name=q]')),
        to: form ? new URL(action, location.href).href : '',
        fields: kept.map((each) => [String(name(each)), each.type === 'password' ? '••••' : String(each.value)]),
    };
}"""
EXTRACT = """(_, wish) => [...document.querySelectorAll(wish.selector)].slice(0, wish.most).map((item) =>
    Object.fromEntries(Object.entries(wish.fields).map(([name, path]) => {
        const [selector, attribute] = path.split('@');
        const found = selector.trim() ? item.querySelector(selector) : item;
        const value = found && (!attribute ? found.innerText
            : /^(href|src)$/.test(attribute) ? found[attribute] : found.getAttribute(attribute));
        return [name, value == null ? null : String(value).trim().slice(0, 2000)];
    })))"""


class Driver(Protocol):
    """A browser that Warden can operate. Each method raises ToolError when it fails."""

    logged_in: bool
    """Whether this is the user's own browser, where they are logged in."""

    @property
    def is_open(self) -> bool: ...

    async def go(self, url: str) -> None: ...

    async def back(self) -> None: ...

    async def snapshot(self) -> tuple[str, str, str]:
        """The address, the title, and the accessibility tree with a ref for each element."""

    async def click(self, ref: str) -> None: ...

    async def fill(self, ref: str, text: str, *, choice: bool, enter: bool) -> None: ...

    async def evaluate(self, function: str, ref: str = "", argument: object = None) -> Any:
        """Runs the JavaScript `function` in the page. It gets the element, if there is a `ref`, and `argument`."""

    async def screenshot(self) -> bytes: ...

    async def aftermath(self) -> tuple[list[str], list[str]]:
        """The files downloaded, and the private addresses blocked, since this was last called."""

    def allow(self, site: str) -> None: ...

    async def close(self) -> None: ...
