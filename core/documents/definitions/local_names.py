"""Telling a name that holds only inside its document, such as 公司 or 甲方, from an abbreviation."""

import re
from functools import lru_cache

from core.chinese import HAN
from core.documents.document import search_key
from core.tags import is_subsequence

_PARTS = (
    "发行|保荐|承销|招标|投标|中标|采购|发包|承包|分包|转让|受让|出让|出租|承租|委托|受托|借款|贷款|担保|保证|抵押|"
    "质押|出质|债权|债务|收购|出售|购买|认购|申请|上诉|执行|管理|托管|发起|控制|许可|授权|投保|保险|受益|投资|合作|"
    "建设|施工|监理|供应|供货|经销|代理|评估|审计|验资|评级|登记|中介|交易|激励|承诺|义务|关联|当事|合伙|持有|行动|"
    "销售|服务|运营|经营|出卖|订购|增资|出资|资产评估|信用评级|资信评级|律师|会计师|股票登记"
)
# A local name says what kind of thing is meant, or what part it plays, but not which one it is.
_ROLES = (
    "[甲乙丙丁戊己买卖双各对我贵需供]方|[一二三四]方|第三[人方]|[原被]告人?|业主|买[受家]人?|卖家|客户|用户|"
    f"(?:{_PARTS})(?:人|方|商|者|机构|单位|对方|对象|团|代表人)|"
    "律师|[会审评][计估]师|(?:财务|法律)顾问|股东|董事长?|监事|高管|高级管理人员|董监高|三会|[管治]理层|联合体|"
    f"(?:{_PARTS})(?:公司|协议书?|合同|计划)|"
    "标的|资产|股权|股份|股票|[新A-Z]股|普通股|债券|发行|上市|交易|重组|收购|募集资金|募投项目"
)
_KINDS = (
    "公司|集团|企业|单位|机构|银行|[总分支]行|[行院校厂局所会司部省市县区州镇]|学[校院]|医院|大学|中心|协会|基金会?|工会|"
    "委员会|事务所|交易所|研究[院所]|办公室|领导小组|[董监理]事会|股东大?会|大会|会议|[一二]审|法院|"
    "项目|工程|产品|平台|系统|软件|网站|活动|课题|团队|[实调服工宣][践研务作讲][团队组]|合伙企业|计划|"
    "法|条例|办法|规定|规则|细则|准则|规程|规范|标准|指南|指引|指导意见|意见|意见稿|通知书?|通告|通报|公告|公示|公报|"
    "决定书?|决议|方案|规划|纲要|措施|清单|目录|名录|名单|章程|草案|议案|预案|解释|批复|批文|文件|报告书?|[白蓝]皮书|"
    "协议书?|合同|备忘录|意向书|说明书|确认书|告知书|承诺函|问询函|关注函|警示函|判决书?|裁定书?|声明|宣言|公约|倡议书?|要点|政策"
)
_QUALIFIERS = (
    "本次|此次|本期|前次|[本该此我贵原新主总母子分被]|上述|前述|标的|目标|既有|现有|有限|股份|控股|实际|一致|独立|全资|"
    "合资|参股|联席|牵头|申报|首次|公开|非公开|补充|框架|实施|管理|工作|行动|暂行|试行|若干|征求|招股|募集|涉案|案涉|证券"
)
_PERIODS = (
    "(?:报告|本报告|本|上|去年同|上年同)期[内末初]?|报告期各期末?|最?近.{1,2}年.{0,4}|[本上]年度?|[期年][初末]|"
    ".{0,4}(?:基准|交割|交易|工作)日|过渡期间?"
)
_is_generic = re.compile(
    f"(?:{_QUALIFIERS}|{_ROLES}|{_KINDS})*(?:{_ROLES}|{_KINDS})[一二三四五六七八九十\\dA-D]?|{_PERIODS}|"
    "(?:人民币)?[千万亿]?元|我国|国家|境[内外]"
).fullmatch
_points_at = re.compile(f"[本该此][{HAN}]+").fullmatch
_POINTER = re.compile("[本该此我]|贵(?!州)|标的|目标|报告期")
_COUNTRY = "中华人民共和国"
_LONGEST = 12
# A party's role, which stands before its name and is no part of it: 被上诉人, 控股股东, 全资子公司.
PARTY = re.compile(
    "(?:[原一二再]审|反诉|申请|[被主]|控股|全资|参股|下属|关联|实际|标的|目标)*"
    f"(?:(?:{_PARTS})[人方商]|[原被]告(?:人|单位)?|第三人|案外人|[甲乙丙丁买卖]方|股东|[子孙母]公司|(?:下属|关联|参股|标的|目标)(?:公司|企业))"
)
_SHORT_TITLE = re.compile("(?<=..)法$").search
# 上市规则 and 收购办法 keep their subject, where 管理办法 has none.
_keeps_subject = re.compile(f"(?:{_ROLES}).*(?:办法|规则|规定|条例|准则|指引)").fullmatch


@lru_cache(maxsize=20_000)
def is_local(full_form: str, short: str) -> bool:
    """Say whether the short form would name something else, or nothing, in another document."""
    name, full = (re.sub(r"\(.*\)|[\s《》]", "", search_key(each)) for each in (short, full_form))
    if len(name) > _LONGEST:
        return False
    if not _is_generic(name):
        # 本 points at something in 本激励对象, and is a part of the name in 本田.
        return name[:2] in ("本次", "此次") or (bool(_points_at(name)) and name[:2] not in full)
    return bool(_POINTER.match(name)) or not _identifies(name, full)


def _identifies(name: str, full: str) -> bool:
    """Say whether a name of everyday words still says which thing is meant, as 司法部 and 股东会 do."""
    if name == full.removeprefix(_COUNTRY) or _keeps_subject(name):
        return True
    if full.endswith(name):
        return bool(_SHORT_TITLE(name)) and not name.endswith("办法")
    # A name that draws on its full form from the first character on has dropped no owner or place.
    return name[0] == full[:1] and is_subsequence(name, full)
