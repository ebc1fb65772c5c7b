"""A tracker's status and resolution as `state` and `state_reason`, such that `Thread.is_closed` is right."""

from typing import TypedDict

from threadsift.core.threads import CLOSED_STATES
from threadsift.sources.spelling import folded, word_list

_CLOSED = frozenset(
    word_list(
        "closed, resolved, done, merged, verified, fixed, complete, completed, finished, solved, shipped, released,"
        "implemented, delivered, canceled, cancelled, duplicate, rejected, declined, removed, archived, invalid,"
        "obsolete, won't fix, won't do, will not do, not planned, by design, as designed, cannot reproduce,"
        "can't reproduce, works for me, not a bug, already exists, already implemented, already possible, launched,"
        "live, deployed, won't implement, will not implement, umgesetzt, livré, réalisé, refusé, completado,"
        "completada, implementado, implementada, rechazado,"
        "geschlossen, erledigt, fertig, gelöst, abgeschlossen, abgewiesen, abgelehnt, abgebrochen, fermé, fermée,"
        "résolu, résolue, terminé, terminée, terminé(e), fini, clos, rejeté, annulé, annulée, cerrada, cerrado,"
        "resuelta, resuelto, finalizada, finalizado, listo, hecho, rechazada, cancelada, cancelado, fechado, fechada,"
        "resolvido, concluído, concluída, itens concluídos, feito, rejeitada, chiuso, chiusa, risolto, risolta,"
        "completato, completata, fatto, rifiutato, gesloten, opgelost, gereed, klaar, afgewezen, zamknięte,"
        "zamknięty, rozwiązane, rozwiązany, gotowe, zrobione, odrzucony, uzavřeno, uzavřený, vyřešeno, vyřešený,"
        "hotovo, stängd, löst, klart, klar, lukket, færdig, ferdig, suljettu, ratkaistu, valmis, lezárva, megoldva,"
        "kész, kapalı, kapatıldı, çözüldü, tamam, tamamlandı, закрыт, закрыта, закрыто, решен, решена, решено,"
        "готово, выполнено, отклонена, отменено, закрито, вирішено, 完了, 終了, 解決済み, 解決, クローズ, 却下, 完成,"
        "已完成, 已关闭, 关闭, 已解决, 已拒绝, 已關閉, 已解決, 완료, 닫힘, 해결됨, 종료"
    )
)
_OPEN = frozenset(
    word_list(
        "open, opened, reopened, new, to do, in progress, indeterminate, backlog, triage, active, unconfirmed,"
        "confirmed, assigned, offen, neu, zu erledigen, aufgaben, in arbeit, erneut geöffnet, ouvert, ouverte,"
        "à faire, en cours, rouvert, abierta, por hacer, tareas por hacer, en curso, reabierta, aberto,"
        "itens pendentes, a fazer, em andamento, aperto, da completare, in corso, do zrobienia, w toku, открыт,"
        "к выполнению, в работе, 未着手, 進行中, 待办, 处理中, 正在进行, 해야 할 일, 진행 중"
    )
)
_UNRESOLVED = frozenset(
    word_list(
        "unresolved, none, n/a, -, ---, nicht erledigt, ungelöst, nicht gelöst, non résolu, non résolue,"
        "non résolu(e), sin resolver, no resuelta, não resolvido, não resolvida, não resolvido(s), non risolto,"
        "non risolta, irrisolto, onopgelost, niet opgelost, nierozwiązane, nierozwiązany, nevyřešeno, nevyřešené,"
        "olöst, uløst, ratkaisematon, megoldatlan, çözülmemiş, çözülmedi, не решен, не решено, нерешенный,"
        "нет решения, 未解決, 未解决, 미해결, 해결되지 않음"
    )
)
_LONGEST_REASON = 40  # in a team's own sheet, a "Resolution" may be a whole story


class State(TypedDict):
    state: str | None
    state_reason: str | None


def means_closed(status: str | None) -> bool | None:
    """None for a status that a team made up."""
    word = folded((status or "").partition(" - ")[0].partition(": ")[0])  # "Closed - Duplicate"
    return True if word in _CLOSED else False if word in _OPEN else None


def state_of(status: str | None, resolution: str | None = None, *, is_closed: bool | None = None) -> State:
    """The tracker's own word stays where it tells the truth. `is_closed` is for trackers that say so outright."""
    status, resolution = (status or "").strip().lower() or None, (resolution or "").strip().lower() or None
    is_unresolved = resolution is not None and folded(resolution) in _UNRESOLVED
    if is_closed is None:
        is_closed = means_closed(status)
    if is_closed is None and resolution:
        is_closed = not is_unresolved
    if not is_closed:
        is_misleading = status in CLOSED_STATES or (status is None and is_closed is False)
        return {"state": "open" if is_misleading else status, "state_reason": None}
    reason = resolution if resolution and not is_unresolved and len(resolution) <= _LONGEST_REASON else None
    if status in CLOSED_STATES:
        return {"state": status, "state_reason": reason}
    return {"state": "closed", "state_reason": reason or status}
