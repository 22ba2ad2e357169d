"""Choosing how sure a suggestion must be to be filled in, with the price of that choice in view."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QSlider, QWidget

from core.analysis.audit import SAMPLE_SIZE
from core.i18n import _
from db.labelling.audits import Audit, read_audit
from db.labelling.filling import Offer, make_offer
from db.labelling.unchecked import fill
from gui.common.dialogs import Dialog
from gui.common.layouts import panel, row
from gui.common.widgets import label, set_role, show_text
from gui.common.workers import wait_for
from gui.filling.sampling import AuditPanel, check_sample
from gui.project.context import ProjectContext

_FIRST_THRESHOLD = 80
# Room for the longest account of the estimate, so that nothing moves with the slider.
_ESTIMATE_LINES = 4


def fill_the_rest(parent: QWidget, context: ProjectContext) -> None:
    project = context.project
    offer, audit = wait_for(
        parent, _("Fill the rest"), lambda report: (make_offer(project, report), read_audit(project))
    )
    dialog = FillDialog(parent, context, offer, audit)
    dialog.run()
    if dialog.wants_sample:
        check_sample(parent, context)


class FillDialog(Dialog):
    def __init__(self, parent: QWidget, context: ProjectContext, offer: Offer, audit: Audit) -> None:
        super().__init__(parent, _("Fill the rest"))
        self.context, self.offer = context, offer
        self.wants_sample = False
        self.threshold = QSlider(Qt.Orientation.Horizontal)
        self.threshold.setRange(0, 99)
        self.threshold.setAccessibleName(_("Least probability"))
        self.threshold.setValue(_FIRST_THRESHOLD)
        self.threshold.valueChanged.connect(self._present)
        self._rule = label(role="heading")
        self.filled, self.wrong, self.left = (label(role="title") for _index in range(3))
        captions = {
            self.filled: _("terms get an unchecked answer"),
            self.wrong: _("of those will be wrong"),
            self.left: _("are left for you"),
        }
        tiles = (panel(each, label(text, "muted"), spacing=0, margin=12) for each, text in captions.items())
        self.estimate = label(wrap=True)
        self.estimate.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.estimate.setMinimumHeight(_ESTIMATE_LINES * self.estimate.fontMetrics().lineSpacing())
        unfilled = label(role="muted", wrap=True)
        self.then_sample = QCheckBox(_("Then check a random sample of {count}").format(count=SAMPLE_SIZE))
        self.then_sample.setChecked(True)
        self.audit = AuditPanel(self._sample_now)
        self.build(
            self._rule,
            self.threshold,
            row(label(_("More filled"), "muted"), None, label(_("Fewer mistakes"), "muted")),
            row(*((each, 1) for each in tiles), spacing=12),
            self.estimate,
            unfilled,
            self.then_sample,
            self.audit,
            None,
            ok=_("Fill"),
            width=680,
        )
        show_text(unfilled, "\n".join(offer.describe_unfilled()))
        self.audit.present(audit)
        self._present()
        self.resize(self.width(), self.heightForWidth(self.width()))
        self.threshold.setFocus()

    @property
    def least(self) -> float:
        return self.threshold.value() / 100

    def _present(self) -> None:
        price = self.offer.price(self.least)
        self._rule.setText(
            _("Fill suggestions that are at least {least:.0%} likely").format(least=self.least)
        )
        self.filled.setText(f"{price.filled:,}")
        self.left.setText(f"{price.left:,}")
        if not price.filled:
            self.wrong.setText("0")
        elif price.is_supported and price.is_rough:
            self.wrong.setText(f"{price.expected.fewest:,}–{price.expected.most:,}")
        elif price.is_supported:
            self.wrong.setText(_("about {count:,}").format(count=round(price.expected.wrong)))
        else:
            self.wrong.setText("?")
        self.estimate.setText(price.describe_estimate())
        set_role(self.estimate, "warning" if price.filled and not price.is_supported else "")
        for each in (self.ok, self.then_sample):
            each.setEnabled(bool(price.filled))

    def _sample_now(self) -> None:
        self.wants_sample = True
        self.reject()

    def apply(self) -> None:
        chosen = self.offer.chosen(self.least)
        filled = wait_for(self, _("Saving"), lambda _report: fill(self.context.project, chosen))
        self.context.noticed.emit(_("Filled with unchecked answers: {count:,}").format(count=filled), False)
        self.wants_sample = bool(filled) and self.then_sample.isChecked()
