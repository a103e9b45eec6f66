"""Figures with a panel per attribute, shown a page at a time."""

from algorithms.core.show.figures import Drawing, Figure, Panels, Picker, Plot, Switchable

PAGE = 8


class Paged(Switchable):
    """Subclasses are `stored`, with `names`, and draw one attribute's `panel`."""

    names: tuple[str, ...]

    def panel(self, attribute: int) -> Plot:
        raise NotImplementedError

    def page_size(self) -> int:
        return PAGE

    def legend(self) -> tuple[str, ...]:
        return ()

    def pickers(self) -> tuple[Picker, ...]:
        size = self.page_size()
        pages = ((i, self.names[i : i + size]) for i in range(0, len(self.names), size))
        options = tuple(
            f"{i + 1}–{i + len(page)} of {len(self.names):,}: {page[0]} … {page[-1]}"
            if page[1:]
            else page[0]
            for i, page in pages
        )
        return (Picker("Attributes", options),)

    def draw(self, picked: tuple[int, ...]) -> Drawing:
        size = self.page_size()
        shown = range(len(self.names))[picked[0] * size :][:size]
        return Panels(self.title, tuple(map(self.panel, shown)), self.legend())

    def page_of(self, attribute: int) -> Drawing:
        return self.draw((attribute // self.page_size(),))

    def figure(self) -> Figure:
        """Without the list of pages if there is only one."""
        return self if len(self.names) > self.page_size() else self.page_of(0)
