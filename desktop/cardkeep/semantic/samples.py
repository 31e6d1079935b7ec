"""Notes and queries on scattered subjects, which show what a model makes of unrelated text.

Written by a language model. Each has its English and its Chinese form, split by a bar. A slash
ends a line.
"""

_NOTES = """
Lighthouse/The keeper trimmed the wick at dusk.|灯塔/守塔人在黄昏时修剪灯芯。
Glaze/Cobalt turns blue in a hot kiln.|釉料/钴在高温窑里会变成蓝色。
Bees/The hive swarmed in May, so we added a second box.|蜜蜂/蜂群五月分蜂了，我们加了一个蜂箱。
Quorum/A vote needs seven members present.|法定人数/表决需要七名成员到场。
Linker/Pass the static archives after the object files.|链接器/静态库要写在目标文件之后。
Tides/Spring tides follow the new and the full moon.|潮汐/大潮出现在新月和满月之后。
Oboe/Soak the reed for two minutes before playing.|双簧管/演奏前把哨片泡两分钟。
Uncle Ivo/He collects stamps and dislikes phone calls.|伊沃叔叔/他集邮，不喜欢接电话。
Freight/Customs held the container for nine days.|货运/海关把集装箱扣了九天。
Sonnets/Fourteen lines, with a turn after the eighth.|十四行诗/共十四行，第八行之后转折。
Gutter/Clear the leaves before the first frost.|檐沟/第一场霜之前要清理落叶。
Fencing/Keep the back foot flat during a lunge.|击剑/弓步时后脚要踩实。
Bonds/Prices fall when yields rise.|债券/收益率上升时价格下跌。
Mitosis/The chromosomes line up and are pulled apart.|有丝分裂/染色体排成一列，然后被拉开。
Kerning/The user wants tighter capitals in headings.|字距/用户希望标题里的大写字母更紧凑。
Treaty/The two kingdoms fixed their border in 1648.|条约/两个王国在1648年划定了边界。
Printer/Tray two jams on thick paper.|打印机/二号纸盒放厚纸会卡纸。
Knitting/Cast on 84 stitches and rib for an inch.|编织/起八十四针，织一寸罗纹。
Quarry/Blasting stops at noon on Fridays.|采石场/每周五中午停止爆破。
Rehearsal/We agreed to cut the second scene.|排练/我们同意删掉第二场戏。
Pickles/Use a brine of three percent and wait a week.|泡菜/用百分之三的盐水，等一个星期。
Shader/The flicker came from too little depth precision.|着色器/闪烁是深度精度不够造成的。
Ferry/The last boat to the island leaves at six.|渡轮/去岛上的末班船六点开。
Splint/Wear it at night until the wrist stops aching.|夹板/夜里戴着，直到手腕不再疼。
"""
_KEYWORDS = """
saddle|马鞍
volcano|火山
umbrella|雨伞
parliament|议会
my locker number|我的储物柜号码
compiler warning flags|编译器警告选项
wedding seating plan|婚礼座位安排
tractor spare parts|拖拉机配件
origami crane|折纸鹤
pension contribution|养老金缴费
"""
_QUESTIONS = """
Who painted the chapel ceiling?|教堂的天花板是谁画的？
When did Mara sell the canoe?|玛拉什么时候卖掉了独木舟？
How do I reset the thermostat?|温控器怎么重置？
Why did the auction get postponed?|拍卖为什么推迟了？
What does the user think of puppets?|用户觉得木偶怎么样？
Where do penguins spend the winter?|企鹅在哪里过冬？
How many moons does Neptune have?|海王星有多少颗卫星？
Which font did we pick for the menu?|我们给菜单选了哪种字体？
"""
_REQUESTS = """
Can you recommend a good kite for me?|你能给我推荐一款好的风筝吗？
I'm thinking of taking up pottery. What would you suggest?|我想学陶艺，你有什么建议？
What are some good options for a new doorbell?|新门铃有哪些不错的选择？
I need to store my maps. What's the best way to do it?|我需要收纳地图，最好的办法是什么？
Could you suggest some ideas for a retirement speech?|能给我一些退休致辞的点子吗？
I'm looking for a telescope. Which one should I get?|我在找一台望远镜，应该买哪一款？
Help me plan a visit to the salt mines next month.|帮我计划一下下个月去盐矿的行程。
What are the best resources for getting into beekeeping?|入门养蜂有哪些最好的资料？
Do you have any tips for polishing brass?|擦亮黄铜有什么窍门吗？
I'd like to try something new this weekend. Any recommendations?|\
这周末我想试点新东西，有什么推荐吗？
Please write a short notice about the broken lift for me.|请帮我写一则电梯故障的简短通知。
How can I improve my handwriting? What should I consider?|怎样才能把字写好？我该注意什么？
"""
_TALKS = """
Guess what? I finally saw the comet today! I'm so happy!/Wow, that's great! How did it feel?/\
Amazing, haha.|\
你猜怎么着？我今天终于看到彗星了！好开心！/哇，太棒了！感觉怎么样？/特别好，哈哈。
I feel a bit down today./Oh no, what happened? Do you want to talk about it?/\
My canoe sprang a leak.|\
我今天有点难过。/怎么了？想跟我说说吗？/我的独木舟漏水了。
Hi, are you there?/Yes, I'm here! What's up?/\
I just got back from the auction, and I'm really tired.|\
嗨，你在吗？/在呢！怎么啦？/我刚从拍卖会回来，真的好累。
I'm worried about tomorrow's inspection. What should I do?/Don't worry, I'm sure you'll do fine./\
Thanks, I hope so.|\
我很担心明天的检查，怎么办呀？/别担心，我相信你一定可以的。/谢谢，希望如此。
Ugh, it's so annoying, the neighbour moved my ladder again./\
That sounds frustrating. Have you told him?|\
唉，真烦，邻居又挪了我的梯子。/听起来确实让人生气。你跟他说了吗？
Look at this fossil! Do you like it?/It's lovely! Where did you get it?/I found it myself.|\
你看这块化石！你喜欢吗？/真好看！你从哪儿弄来的？/我自己找到的。
You know, I've been thinking about the old windmill lately./Really? Tell me more./\
Well, I don't know why.|\
你知道吗，我最近老想起那座旧风车。/真的吗？跟我讲讲。/嗯，我也不知道为什么。
Good morning! We're off to see the glassblowers soon, I can't wait./\
That sounds like fun! Enjoy yourself!|\
早上好！我们马上要去看吹玻璃了，好期待。/听起来很有趣！祝你玩得开心！
"""
# Each asks for the note at its place among the first ones, in other words.
_PROBES = """
who tends the beacon tower by the sea|看管航标灯的人
colours for firing ceramics|烧制陶瓷的颜色
keeping insects for honey|养虫采蜜
minimum attendance for a committee decision|委员会做决定最少要几人出席
order of libraries on the gcc command line|编译时库的顺序
ocean water level rising and falling|海水涨落
woodwind musical instrument|木管乐器
a relative and his hobby|一位亲戚和他的爱好
"""


def _by_language(lines: str) -> list[list[str]]:
    pairs = (line.replace("/", "\n").split("|") for line in lines.strip().split("\n"))
    return [list(texts) for texts in zip(*pairs, strict=True)]


NOTES, PROBES = _by_language(_NOTES), _by_language(_PROBES)
QUERY_STYLES = [
    texts for style in (_KEYWORDS, _QUESTIONS, _REQUESTS, _TALKS) for texts in _by_language(style)
]
