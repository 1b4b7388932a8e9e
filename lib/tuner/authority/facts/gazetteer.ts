// Places that the fact check knows by name, as `Chinese:English`.

function pairs(list: string): Map<string, string> {
  return new Map(
    list.trim().split(/\s+/).map((pair) => pair.replace("_", " ").split(":") as [string, string]),
  );
}

/** Large cities. */
export const CITIES: ReadonlyMap<string, string> = pairs(`
  北京:Beijing 上海:Shanghai 天津:Tianjin 重庆:Chongqing 广州:Guangzhou 深圳:Shenzhen 杭州:Hangzhou
  南京:Nanjing 苏州:Suzhou 成都:Chengdu 武汉:Wuhan 西安:Xi'an 长沙:Changsha 郑州:Zhengzhou
  青岛:Qingdao 济南:Jinan 合肥:Hefei 福州:Fuzhou 厦门:Xiamen 宁波:Ningbo 无锡:Wuxi 常州:Changzhou
  东莞:Dongguan 佛山:Foshan 珠海:Zhuhai 惠州:Huizhou 昆明:Kunming 贵阳:Guiyang 南宁:Nanning
  南昌:Nanchang 沈阳:Shenyang 大连:Dalian 长春:Changchun 哈尔滨:Harbin 石家庄:Shijiazhuang
  太原:Taiyuan 兰州:Lanzhou 西宁:Xining 银川:Yinchuan 乌鲁木齐:Urumqi 呼和浩特:Hohhot 拉萨:Lhasa
  海口:Haikou 三亚:Sanya 温州:Wenzhou 绍兴:Shaoxing 嘉兴:Jiaxing 金华:Jinhua 南通:Nantong
  徐州:Xuzhou 扬州:Yangzhou 昆山:Kunshan 泉州:Quanzhou 烟台:Yantai 洛阳:Luoyang
  香港:Hong_Kong 澳门:Macau 台北:Taipei
`);

/** Other cities. Some are ordinary words too, so each counts only where work is spoken of. */
export const SMALLER_CITIES: readonly string[] = `
  唐山 秦皇岛 邯郸 邢台 保定 张家口 承德 沧州 廊坊 衡水 大同 阳泉 长治 晋城 朔州 晋中 运城 忻州 临汾 吕梁
  包头 乌海 赤峰 通辽 鄂尔多斯 呼伦贝尔 巴彦淖尔 乌兰察布 鞍山 抚顺 本溪 丹东 锦州 营口 阜新 辽阳 盘锦 铁岭
  葫芦岛 吉林 四平 辽源 通化 白山 松原 白城 延吉 齐齐哈尔 鸡西 鹤岗 双鸭山 大庆 伊春 佳木斯 七台河 牡丹江
  黑河 绥化 连云港 淮安 盐城 镇江 泰州 宿迁 江阴 常熟 张家港 太仓 宜兴 湖州 衢州 舟山 台州 丽水 义乌 慈溪
  余姚 芜湖 蚌埠 淮南 马鞍山 淮北 铜陵 安庆 黄山 滁州 阜阳 宿州 六安 亳州 池州 宣城 莆田 三明 漳州 南平 龙岩
  宁德 晋江 景德镇 萍乡 九江 新余 鹰潭 赣州 吉安 宜春 抚州 上饶 淄博 枣庄 东营 潍坊 济宁 泰安 威海 日照 临沂
  德州 聊城 滨州 菏泽 开封 平顶山 安阳 鹤壁 新乡 焦作 濮阳 许昌 漯河 三门峡 南阳 商丘 信阳 周口 驻马店 黄石
  十堰 宜昌 襄阳 鄂州 荆门 孝感 荆州 黄冈 咸宁 随州 恩施 株洲 湘潭 衡阳 邵阳 岳阳 常德 张家界 益阳 郴州 永州
  怀化 娄底 韶关 汕头 江门 湛江 茂名 肇庆 梅州 汕尾 河源 阳江 清远 中山 潮州 揭阳 云浮 柳州 桂林 梧州 北海
  防城港 钦州 贵港 玉林 百色 贺州 河池 崇左 儋州 自贡 攀枝花 泸州 德阳 绵阳 广元 遂宁 内江 乐山 南充 眉山
  宜宾 广安 达州 雅安 巴中 资阳 西昌 都江堰 六盘水 遵义 安顺 毕节 铜仁 曲靖 玉溪 保山 昭通 丽江 临沧 大理
  西双版纳 日喀则 林芝 铜川 宝鸡 咸阳 渭南 延安 汉中 榆林 安康 商洛 嘉峪关 金昌 天水 武威 张掖 平凉 酒泉
  庆阳 定西 陇南 石嘴山 吴忠 固原 中卫 克拉玛依 吐鲁番 哈密 喀什 伊宁 库尔勒
`.trim().split(/\s+/);

/** Districts and quarters of the largest cities that are often named without 区. */
export const DISTRICTS: ReadonlyMap<string, string> = pairs(`
  浦东:Pudong 徐汇:Xuhui 静安:Jing'an 黄浦:Huangpu 长宁:Changning 普陀:Putuo 虹口:Hongkou 杨浦:Yangpu
  闵行:Minhang 宝山:Baoshan 嘉定:Jiading 松江:Songjiang 青浦:Qingpu 奉贤:Fengxian 陆家嘴:Lujiazui
  朝阳:Chaoyang 海淀:Haidian 丰台:Fengtai 通州:Tongzhou 昌平:Changping 国贸:Guomao 三里屯:Sanlitun
  中关村:Zhongguancun 天河:Tianhe 越秀:Yuexiu 海珠:Haizhu 番禺:Panyu 福田:Futian 南山:Nanshan
  罗湖:Luohu 宝安:Bao'an 龙岗:Longgang 西湖:Xihu 滨江:Binjiang 余杭:Yuhang 萧山:Xiaoshan 拱墅:Gongshu
`);

/** A place's name without its 市, 区 or 店, where that leaves a name. */
export function stem(name: string): string {
  return name.replace(/(?<=..)(新区|[市区县店])$/, "");
}

/** The name of a place in the other language, if it is known. */
export function translated(name: string): string | undefined {
  const known = [...CITIES, ...DISTRICTS];
  return known.find(([zh]) => zh === stem(name))?.[1] ??
    known.find(([, en]) => en.toLowerCase() === name.toLowerCase())?.[0];
}
